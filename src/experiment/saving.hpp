#pragma once

#include "experiment/judge.hpp"

namespace clprobe::experiment {

// A test of a launch, which keeps what the program got.
class SavedTest {
 public:
  // It expects the right output if that is known, and only if the test then fails where the result
  // is wrong and passes where it is right. Throws launch::Malformed.
  explicit SavedTest(Judged& judged);

  // By their names.
  std::map<std::string, std::string> files(const std::string& stem) const;

 private:
  void expect(Trials& trials, const Investigated& investigated, const Output& right);
  Observation run_on(Replayer& replayer, const Build& build) const;

  os::TemporaryFolder folder_;
  std::shared_ptr<const launch::TestProgram> program_;
  launch::Launch test_;
};

}  // namespace clprobe::experiment
