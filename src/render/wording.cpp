#include "render/wording.hpp"

#include <algorithm>

#include "text/format.hpp"

namespace clprobe {
namespace {

template <class Items, class Predicate>
std::size_t how_many(const Items& items, Predicate predicate) {
  return static_cast<std::size_t>(std::count_if(items.begin(), items.end(), predicate));
}

std::string repeatability_remark(const Result& result) {
  if (result.repeatability == Repeatability::in_sequence) return "only after other probes";
  if (result.repeatability == Repeatability::flaky) {
    return text::format("flaky: {} of {} runs", result.failures, result.runs);
  }
  return result.runs == 1 ? "not confirmed" : "";
}

}  // namespace

std::string capitals(Severity severity) {
  std::string name(name_of(severity));
  for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
  return name;
}

std::string device_title(const DeviceReport& device) {
  return text::format("{} · {} {} · OpenCL {}", device.name, device.platform, device.driver_version,
                      device.opencl_version);
}

std::string tally_of(const DeviceReport& device) {
  const auto results = [&](Outcome outcome) {
    return how_many(device.results,
                    [&](const Result& result) { return result.outcome == outcome; });
  };
  text::Strings counts{text::format("{} ok", results(Outcome::ok))};
  for (const auto severity : {Severity::violation, Severity::hazard, Severity::note}) {
    const auto count = how_many(device.oddities,
                                [&](const Oddity& oddity) { return oddity.severity == severity; });
    if (count > 0) counts.push_back(text::counted(count, name_of(severity)));
  }
  for (const auto outcome : {Outcome::blocked, Outcome::skipped}) {
    if (results(outcome) > 0)
      counts.push_back(text::format("{} {}", results(outcome), name_of(outcome)));
  }
  return text::join(counts, ", ");
}

std::string remarks_on(const DeviceReport& device, const Oddity& oddity) {
  text::Strings remarks;
  if (oddity.probes.size() > 1)
    remarks.push_back(text::format("and {} more", oddity.probes.size() - 1));
  const auto blocked = how_many(device.results, [&](const Result& result) {
    const auto blocker = result.reason.substr(0, result.reason.find(' '));
    return result.outcome == Outcome::blocked && text::has(oddity.probes, blocker);
  });
  if (blocked > 0) remarks.push_back(text::format("blocks {}", blocked));
  if (const auto* lead = device.result(oddity.id)) remarks.push_back(repeatability_remark(*lead));
  std::erase(remarks, "");
  return remarks.empty() ? "" : "(" + text::join(remarks, ", ") + ")";
}

text::Strings facts_in_words(const Fields& facts) {
  text::Strings phrases;
  for (const auto& [name, value] : facts.entries) {
    const auto* works = value.as<bool>();
    phrases.push_back(name + "=" + (works == nullptr ? to_text(value) : *works ? "yes" : "no"));
  }
  return phrases;
}

}  // namespace clprobe
