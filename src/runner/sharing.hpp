#pragma once

#include <cstddef>
#include <vector>

#include "probe/fixture.hpp"
#include "runner/plan.hpp"

namespace clprobe {

// Which probes' code goes into each shared program, on one device. Probes go by their position.
class Sharing {
 public:
  explicit Sharing(const Plan& plan) : plan_(plan), programs_(plan.size()) {}

  void join(std::size_t position);
  // One bad kernel can take its whole program down. So the first probe that seems to is left out,
  // and after a second, each probe is built alone.
  void suspect(std::size_t position);
  // It has failed alone too, so its failure says nothing against the others.
  void convict(std::size_t position);

  BuildSettings settings_for(std::size_t position) const;

 private:
  struct Program {
    std::vector<std::size_t> sharers;
    std::vector<std::size_t> suspects;
  };

  const Plan& plan_;
  std::vector<Program> programs_;  // by PlannedProbe::program
};

}  // namespace clprobe
