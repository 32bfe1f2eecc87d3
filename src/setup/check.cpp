#include "setup/check.hpp"

#include <utility>

namespace clprobe {

Result Check::passed(std::string observed) const {
  return {.id = id, .subject = subject, .observed = std::move(observed)};
}

Result Check::skipped(std::string reason) const {
  return {.id = id, .outcome = Outcome::skipped, .subject = subject, .reason = std::move(reason)};
}

Result Check::blocked(Result evidence) const {
  evidence.id = id;
  evidence.subject = subject;
  return evidence;
}

Result Check::failed(const Problem& problem) const {
  return failed(problem, {.outcome = Outcome::odd, .observed = problem.summary});
}

Result Check::failed(const Problem& problem, Result evidence) const {
  evidence.id = id;
  evidence.subject = subject;
  evidence.expected = expected;
  evidence.severity = problem.severity;
  evidence.impact = problem.severity == Severity::note ? Impact::rare : Impact::everyday;
  evidence.summary = problem.summary;
  evidence.advice = problem.advice;
  return evidence;
}

void append(Results& results, Results more) {
  for (auto& result : more) results.push_back(std::move(result));
}

}  // namespace clprobe
