#pragma once

#include <memory>

#include "atomics.hpp"
#include "effect.hpp"

// Probes of single atomic functions. Their calls are written into shared kernels, one per type and
// address space, which choose among them at run time.
namespace clprobe::probes::atomics {

// What it means if a call is not atomic among the work-items of different groups.
enum class AcrossGroups : std::uint8_t { undefined, customary, promised };

struct Call {
  std::string function;
  // Of OpenCL C, in terms of `cell`, `operand` and `comparand`. It sets `old`, if it can.
  std::string statement;
  Effect effect = Effect::add;
  CellType type;
  std::string space;
  AcrossGroups across_groups = AcrossGroups::customary;
  bool returns_old = true;
  bool with_nan_and_infinity = false;
  int choice = 0;  // set by CallProgram

  std::string kernel_name() const { return type.name + "_in_" + space; }
};

// How a C11 function is told its order and scope.
struct Ordering {
  std::string modify = "memory_order_relaxed";  // "" for the functions that take no order
  std::string load = "memory_order_relaxed";
  std::string store = "memory_order_relaxed";
  std::string scope = "memory_scope_work_group";  // "" for the default, which is the device
  std::string pointer = "cell";
};

// `function` is the whole name, such as "atom_add".
Call legacy_call(const std::string& function, Effect effect, const CellType& type,
                 const std::string& space);
// `function` is the name without "_explicit".
Call c11_call(const std::string& function, Effect effect, const CellType& type,
              const std::string& space, const Ordering& ordering = {});

// Checks what the call returns and leaves, alone and under contention among about `items`.
void check(Fixture& test, const Call& call, std::size_t items);

void add_once(text::Strings& list, const std::string& item);

// As Source::replacing(), but as text with its section marks, to become part of a larger source.
std::string filled_in(const text::EmbeddedFile& file, const Source::Replacements& replacements);

enum class Generation : std::uint8_t { legacy, c11 };

// The program that some probes share.
class CallProgram {
 public:
  // `helpers` holds a section for each function that is not built in, under the function's name,
  // and any kernels of its own.
  CallProgram(Catalog& catalog, const std::string& name, Generation generation,
              std::string helpers = "");

  // One of the kernels among the helpers.
  KernelSpec kernel(std::string name, text::Strings parts = {}) const;

  // The probe needs the extensions, and its kernel enables them. `conclude` runs if all is well.
  void add(ProbeInfo info, std::vector<Call> calls, const text::Strings& extensions = {},
           const std::function<void(Fixture&)>& conclude = nullptr);

 private:
  struct Contents;

  Catalog& catalog_;
  std::shared_ptr<Contents> contents_;
  Source source_;
};

// The programs that most atomics probes share.
struct Programs {
  CallProgram legacy;
  CallProgram c11;
};

}  // namespace clprobe::probes::atomics
