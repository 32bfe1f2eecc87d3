#pragma once

#include "experiment/open_values.hpp"

namespace clprobe::experiment {

// Compares the home device's plain replay with those of other builds and devices.
class Vote {
 public:
  Vote(Trials& trials, OpenValues& open, const std::vector<Build>& builds);

  // Those that give another result, and those that give the same.
  const std::vector<Build>& dissenters() const { return dissenters_; }
  const std::vector<Build>& supporters() const { return supporters_; }
  // The dissenters that weigh most, and agree with each other.
  const std::vector<Build>& rivals() const { return rivals_; }
  // Other than that of the home device.
  std::size_t makers_among(const std::vector<Build>& builds) const;

  // There must be a dissenter.
  Dissent dissent();

 private:
  bool agree(const Build& first, const Build& second);

  Trials& trials_;
  OpenValues& open_;
  Build home_;
  std::vector<Build> dissenters_;
  std::vector<Build> supporters_;
  std::vector<Build> rivals_;
};

// What the source or the launch leaves to each device, or to each build.
Allowance allowance_in(const Trials& trials);

}  // namespace clprobe::experiment
