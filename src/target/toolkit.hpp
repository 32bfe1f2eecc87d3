#pragma once

#include "os/files.hpp"
#include "target/compiler.hpp"

// What the compilers of both makers are driven with.
namespace clprobe::target {

inline constexpr const char* empty_kernel = "kernel void clprobe_empty(void) {}\n";

// The files and the processes of one build.
class Workshop {
 public:
  explicit Workshop(std::chrono::milliseconds timeout) : timeout_(timeout) {}

  std::string path(const std::string& name) const { return folder_.path() + "/" + name; }
  // Returns its path.
  std::string write(const std::string& name, std::string_view content) const;
  // "" if there is none.
  std::string read(const std::string& name) const;
  // Adds what it prints to the log, and says in `build` why it has failed.
  bool run(const std::string& program, const text::Strings& arguments);

  Build build;

 private:
  os::TemporaryFolder folder_;
  std::chrono::milliseconds timeout_;
};

// "" if it is not on the PATH.
std::string installed_program(const std::string& name);

// One of the specification's, which both makers take.
bool is_standard_option(std::string_view option);

// Adds the extensions and the support of images to the claims, by the compiler's macros. Returns
// the build that has asked for them.
Build read_macros(Compiler& compiler, const CompilerChoice& choice);

// Why a build has failed, in one line.
std::string failure_of(const Build& build);

}  // namespace clprobe::target
