#include "analysis/fitness.hpp"

#include <algorithm>
#include <functional>

#include "analysis/gates.hpp"

namespace clprobe {

Fitness fitness_of(const DeviceReport& device, const text::Strings& essential_ids,
                   const text::Strings& spared_ids) {
  const auto is_untested = [](const Result* result) {
    return result == nullptr || (result->outcome == Outcome::blocked && result->blocked_by.empty());
  };
  const auto& results = device.results;
  if (const auto stop = std::find_if(results.begin(), results.end(), stops_all_kernels);
      stop != results.end()) {
    return stop->failed() ? Fitness::unusable : Fitness::unknown;
  }
  if (std::any_of(device.oddities.begin(), device.oddities.end(),
                  std::mem_fn(&Oddity::tells_against_device)))
    return Fitness::care;
  const bool has_gaps =
      essential_ids.empty() ||
      std::any_of(essential_ids.begin(), essential_ids.end(), [&](const auto& id) {
        return is_untested(device.result(id)) && !text::has(spared_ids, id);
      });
  return has_gaps ? Fitness::unknown : Fitness::sound;
}

}  // namespace clprobe
