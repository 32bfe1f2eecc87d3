#pragma once

#include "reduce/candidate.hpp"

// A driver takes several times as long for a program as for one more kernel in it. So candidates
// are built together.
namespace clprobe::reduce {

// Candidates can share a program if this is equal. None for one that needs its own.
std::optional<std::string> terms_of_sharing(const Candidate& candidate);

struct SharedSource {
  std::string text;
  text::Strings kernels;  // one for each candidate
};
// The names that each defines get a suffix. Candidates with equal code have one kernel.
SharedSource shared_source_of(const std::vector<const Candidate*>& candidates);

}  // namespace clprobe::reduce
