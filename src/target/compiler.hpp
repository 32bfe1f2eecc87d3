#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "launch/test_file.hpp"

// The compilers of GPUs that are not there.
namespace clprobe::target {

// What a compiler tells of one kernel.
struct KernelResources {
  std::string name;
  std::optional<std::uint64_t> group_limit;
  std::vector<std::size_t> required_group;  // from reqd_work_group_size
  std::uint64_t local_bytes = 0;
  std::uint64_t private_bytes = 0;  // of each work-item, with what it spills
  std::uint64_t spills = 0;
  std::uint64_t sub_group_size = 0;
};

struct Build {
  enum class End : std::uint8_t { built, refused, crashed, timed_out, not_run };

  End end = End::built;
  std::string detail;  // the signal of a crash, or why it did not run
  std::string log;
  std::vector<KernelResources> kernels;
  text::Strings undefined;  // symbols, which the driver would have to find when it links
};

class Compiler {
 public:
  virtual ~Compiler() = default;

  // Whether it is given this build option, which may be any maker's.
  virtual bool takes(std::string_view option) const = 0;
  // Links the units, if there are several. Threads may call it at once.
  virtual Build build(const std::vector<launch::Unit>& units) const = 0;

  std::string platform;
  std::string version;  // "" if it does not tell
  Fields claims;        // those of the device's properties that are known without the device
};

struct CompilerChoice {
  std::string gpu;
  std::chrono::milliseconds timeout;  // for each process
  text::Strings extensions = {};      // that the claims are to cover, beside the usual ones
};

// These throw InputError if the compiler is missing, or cannot build for that GPU.
std::unique_ptr<Compiler> amd_compiler(const CompilerChoice& choice);
std::unique_ptr<Compiler> intel_compiler(const CompilerChoice& choice);

}  // namespace clprobe::target
