#pragma once

#include <mutex>

#include "experiment/replayer.hpp"
#include "kernel_source/guards.hpp"
#include "kernel_source/portions.hpp"
#include "kernel_source/spirv.hpp"
#include "kernel_source/variations.hpp"

namespace clprobe::experiment {

// How a program's source is changed.
struct Rewriting {
  std::optional<kernel_source::Guards> guards;
  std::optional<kernel_source::Order> order;
  double nudge = 0;  // which goes with neither of the above
  bool drops_atomics = false;
  // As on a device without denormals, and on one without doubles.
  bool flushes = false;
  bool has_float_literals = false;

  bool changes_order() const { return order && !order->is_as_given(); }
  auto operator<=>(const Rewriting&) const = default;  // NOLINT(modernize-use-nullptr)
};

// A program as one device, its home, has compiled it, and the other texts that are made of it.
class Program {
 public:
  struct Text {
    std::shared_ptr<const launch::TestProgram> program;
    std::map<std::string, kernel_source::GuardedKernel, std::less<>> guarded;
  };

  // Asks the device which branches of #if it takes.
  Program(std::shared_ptr<const launch::TestProgram> original, Replayer& replayer,
          std::size_t home);

  const launch::TestProgram& original() const { return *original_; }
  // It has no source. Unless it is SPIR-V, only its home can then run it, and only as it is.
  bool is_binary() const { return original_->program.is_binary; }
  bool is_spirv() const { return original_->program.is_spirv; }
  bool is_native() const { return is_binary() && !is_spirv(); }
  const std::vector<kernel_source::SpirvModule>& modules() const { return modules_; }
  kernel_source::Traits traits_of(std::string_view kernel) const;
  std::size_t home() const { return home_; }
  // The source of all units, with blanks in place of the branches that are not taken.
  const std::string& view() const { return view_; }
  // Of the branches that are taken. It is empty for a binary.
  const kernel_source::Outline& outline() const { return outline_; }
  // Whether other devices may be given other code.
  bool has_unknown_text() const { return has_unknown_branches_ || outline_.has_gaps(); }
  // "" if the source has no such line, or if several units may.
  std::string line_at(std::string_view file, std::size_t line) const;

  // Any thread may call it. If it is for one kernel, the text may lack others.
  const Text& text(const Rewriting& rewriting, bool is_for_home, std::string_view kernel = "");

 private:
  struct Source {
    std::string text;
    std::string view;

    bool operator==(const Source&) const = default;
  };
  using Sources = std::vector<Source>;  // one for each unit
  // Whether it is for the home, and the portion.
  using Part = std::pair<bool, std::optional<std::size_t>>;

  std::string ask_for_branches(Replayer& replayer);
  void add_unit(const launch::Unit& unit, Replayer& replayer);
  const Sources& sources_of(const Part& part);
  std::string rewritten(const Rewriting& rewriting, const Source& source, Text& made) const;
  Text rewritten(const Rewriting& rewriting, const Sources& sources) const;

  std::shared_ptr<const launch::TestProgram> original_;
  std::size_t home_;
  Sources at_home_;
  Sources elsewhere_;
  bool has_unknown_branches_ = false;
  std::string view_;
  kernel_source::Outline outline_;
  kernel_source::Portions portions_;
  std::vector<kernel_source::SpirvModule> modules_;
  std::mutex mutex_;  // guards all below
  std::map<Part, Sources> cut_;
  std::map<std::pair<Rewriting, Part>, Text> texts_;
};

}  // namespace clprobe::experiment
