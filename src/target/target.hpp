#pragma once

#include "launch/loading.hpp"
#include "model/report.hpp"
#include "target/compiler.hpp"

namespace clprobe::target {

// A GPU as --target names it.
class Target {
 public:
  // Throws InputError if the name is bad, or there is no compiler for it.
  Target(const std::string& typed, std::chrono::milliseconds timeout,
         const std::vector<launch::LoadedFile>& files);

  // Without a number or results.
  DeviceReport device() const;
  // Those of a plain kernel: the build, and its limits. Threads may call it at once.
  std::vector<Result> results_for(const launch::LoadedFile& file) const;
  // Those of the file's options that the compiler is not given, without their values.
  text::Strings options_left_out(const launch::TestProgram& file) const;

 private:
  std::vector<launch::Unit> units_of(const launch::TestProgram& file) const;
  Build build(const launch::TestProgram& file) const;

  std::string name_;
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace clprobe::target
