#pragma once

#include "experiment/trials.hpp"

namespace clprobe::experiment {

// Finds out by experiment which values of a launch two correct runs need not share.
class OpenValues {
 public:
  explicit OpenValues(Trials& trials) : trials_(trials) {}

  struct Rest {
    Differences differences;
    Allowance allowance = Allowance::none;  // if an experiment could not be made
  };

  // What is left of the differences between two runs, which these builds have made.
  Rest unexplained(const Output& ours, const Output& theirs, const std::vector<Build>& builds);
  // Its steps.
  Rest without_atomics(Differences differences, const Output& ours, const Output& theirs,
                       const std::vector<Build>& builds);
  Rest without_rounding(Differences differences, const Output& ours, const Output& theirs,
                        const std::vector<Build>& builds);

  // For values that only copy padding.
  void open(const Differences& values) { add(padding_, values); }
  // The arguments that hold values which were found to be open.
  const std::set<std::size_t>& arguments() const { return arguments_; }

 private:
  std::optional<Differences> moved_by_atomics(const Build& build);
  Differences without_lacks(Differences differences, const Output& ours, const Output& theirs,
                            const std::vector<Build>& builds);
  bool is_only_permuted(const Build& build, std::size_t argument);
  void note_opened(const Differences& before, const Differences& after);

  Trials& trials_;
  Differences padding_;
  std::set<std::size_t> arguments_;
};

}  // namespace clprobe::experiment
