#include "cli/report_filter.hpp"

#include <algorithm>

#include "analysis/fitness.hpp"
#include "analysis/known.hpp"
#include "analysis/oddities.hpp"
#include "model/input_error.hpp"
#include "probe/selection.hpp"
#include "setup/survey.hpp"
#include "text/format.hpp"

namespace clprobe {

bool ReportFilter::keeps(const DeviceReport& device) {
  bool is_kept = arguments_.devices.empty();
  for (const auto& selector : arguments_.devices) {
    if (!is_selected(device, selector)) continue;
    matched_.insert(&selector);
    is_kept = true;
  }
  return is_kept;
}

std::vector<bool> ReportFilter::matching(const DeviceReport& device,
                                         const text::Strings& patterns) {
  std::vector<std::string_view> ids;
  ids.reserve(device.results.size());
  for (const auto& result : device.results) ids.emplace_back(result.id);
  std::vector<bool> any(ids.size());
  for (const auto& pattern : patterns) {
    const auto is_meant = ids_matching(ids, pattern);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!is_meant[i]) continue;
      matched_.insert(&pattern);
      any[i] = true;
    }
  }
  return any;
}

void ReportFilter::keep_probes(DeviceReport& device) {
  const auto is_wanted = matching(device, arguments_.only);
  const auto is_skipped = matching(device, arguments_.skip);
  // A failure that blocks a wanted probe stays, or a gate would pass over what never ran.
  std::set<std::string> kept;
  for (auto i = device.results.size(); i-- > 0;) {
    const auto& result = device.results[i];
    if (!is_skipped[i] && (is_wanted[i] || arguments_.only.empty()))
      kept.insert({result.id, result.blocked_by});
  }
  std::erase_if(device.results, [&](const Result& result) { return !kept.contains(result.id); });
  device.oddities = group_into_oddities(device.results);
  for (auto& oddity : device.oddities) oddity.known = known_about(oddity.id, &device);
  if (device.verdict == Fitness::care) device.verdict = fitness_of(device, {});
}

void ReportFilter::apply(Report& report) {
  std::erase_if(report.devices, [&](const DeviceReport& device) { return !keeps(device); });
  if (arguments_.only.empty() && arguments_.skip.empty()) return;
  for (auto& device : report.devices) keep_probes(device);
}

void ReportFilter::check_all_matched() const {
  for (const auto& [option, words] : {std::pair("--device", &arguments_.devices),
                                      {"--only", &arguments_.only},
                                      {"--skip", &arguments_.skip}}) {
    for (const auto& word : *words) {
      if (matched_.contains(&word)) continue;
      throw InputError(text::format("{} '{}' matches no {} that was saved", option, word,
                                    words == &arguments_.devices ? "device" : "result"));
    }
  }
}

}  // namespace clprobe
