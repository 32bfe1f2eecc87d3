#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

// The results of set-up checks.
namespace clprobe {

using Results = std::vector<Result>;

struct Problem {
  std::string summary;
  std::string advice;  // one line of words, and then a line for each command
  Severity severity = Severity::hazard;
};

// A check, and what it looks at.
struct Check {
  std::string id;
  std::string expected;
  std::string subject = {};

  Result passed(std::string observed) const;
  Result skipped(std::string reason) const;
  // With the reason of the result that shows it.
  Result blocked(Result evidence) const;
  Result failed(const Problem& problem) const;
  // The same, with the outcome, step and log of the failure that shows the problem.
  Result failed(const Problem& problem, Result evidence) const;
};

void append(Results& results, Results more);

}  // namespace clprobe
