#pragma once

#include <string>
#include <vector>

#include "recorder/conditions.hpp"
#include "recorder/refusals.hpp"

namespace clprobe::watch {

// The failures of one call that are alike, and the details of the last.
struct FailedCall {
  std::string call;
  std::string kernel;
  int status = 0;
  recording::Place place;
  recording::Diagnosis diagnosis;
  bool may_be_late = false;
  bool has_released_handle = false;
  bool is_made_up_for = false;  // by other calls that have succeeded
  bool is_overcome = false;     // in that way, or the program has done without the call
  int process = 0;
  std::uint64_t count = 0;
  std::string cause;  // the id of another result that explains it

  // Null if the diagnosis names none.
  const recording::Condition* condition() const;
  bool breaks(recording::Rule rule) const;
  // Such a one has a result of its own.
  bool is_failed_build() const;
};

// In the order in which they last happened. For when the program has just ended.
std::vector<FailedCall> failed_calls_in(const recording::Failures& failures);

}  // namespace clprobe::watch
