#include "watch/failed_call.hpp"

#include <algorithm>

namespace clprobe::watch {

const recording::Condition* FailedCall::condition() const {
  const auto& all = recording::conditions;
  const auto row = diagnosis.condition;
  return diagnosis.has_condition() && row < all.size() ? &all.at(row) : nullptr;
}

bool FailedCall::breaks(recording::Rule rule) const {
  return diagnosis.has_condition() && diagnosis.condition == rule.row;
}

bool FailedCall::is_failed_build() const {
  return (call == "clBuildProgram" || call == "clCompileProgram" || call == "clLinkProgram") &&
         recording::is_failure_to_build(status);
}

std::vector<FailedCall> failed_calls_in(const recording::Failures& failures) {
  std::vector<recording::FailedCall> noted(failures.calls.begin(), failures.calls.end());
  std::erase_if(noted, [](const auto& one) { return one.count == 0; });
  std::sort(noted.begin(), noted.end(),
            [](const auto& a, const auto& b) { return a.number < b.number; });
  std::vector<FailedCall> calls;
  for (const auto& one : noted) {
    FailedCall call{.call = std::string(one.call.view()),
                    .kernel = std::string(one.kernel.view()),
                    .status = one.status,
                    .place = one.place,
                    .diagnosis = one.diagnosis,
                    .may_be_late = one.may_be_late,
                    .has_released_handle = one.has_released_handle,
                    .process = one.process,
                    .count = one.count};
    for (auto i = static_cast<std::size_t>(one.overcome_by); i < failures.seen_before.size(); ++i)
      call.is_made_up_for |= failures.seen_before.at(i) >= one.number;
    call.is_overcome = one.overcome_by == recording::Progress::none || one.has_process_succeeded;
    if (call.breaks("missing-device")) {
      // It has asked each platform, and another has had such a device.
      call.is_made_up_for |= (failures.device_types_found & one.diagnosis.numbers[0]) != 0;
      // Many programs then do their work without OpenCL.
      constexpr std::chrono::seconds time_to_give_up(3);
      call.is_overcome |= std::chrono::steady_clock::now() - one.time > time_to_give_up;
    }
    call.is_overcome |= call.is_made_up_for;
    calls.push_back(std::move(call));
  }
  return calls;
}

}  // namespace clprobe::watch
