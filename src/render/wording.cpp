#include "render/wording.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "render/measurements.hpp"
#include "render/program_profile.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

template <class Items, class Predicate>
std::size_t how_many(const Items& items, Predicate predicate) {
  return static_cast<std::size_t>(std::count_if(items.begin(), items.end(), predicate));
}

std::string blame_in_words(const Result& result) {
  if (!result.blame) return "";
  return text::format("{}{}{}", name_of(*result.blame), result.mistake ? ": " : "",
                      result.mistake ? name_of(*result.mistake) : "");
}

std::string how_it_failed(const Result& result) {
  const auto remark = repeatability_remark(result);
  const auto how_often =
      remark.empty() && result.runs > 1 ? text::format("in all {} runs", result.runs) : remark;
  return text::format("{}{}{}", name_of(result.outcome),
                      result.call.empty() ? "" : " in " + result.call,
                      how_often.empty() ? "" : "; " + how_often);
}

}  // namespace

std::string capitals(std::string_view word) {
  std::string result(word);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::string capitals(Severity severity) { return capitals(name_of(severity)); }

std::string first_few(const text::Strings& names, std::size_t most) {
  if (names.size() <= most + 1) return text::join(names, ", ");
  const text::Strings first(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(most));
  return text::format("{} and {} more", text::join(first, ", "), names.size() - most);
}

std::string device_title(const DeviceReport& device) {
  const auto& version = device.driver_version;
  const auto driver =
      version.starts_with(device.platform) ? version : device.platform + " " + version;
  return text::format("{} · {} · OpenCL {}", device.name, text::trim(driver),
                      device.opencl_version);
}

std::string numbered_title(const DeviceReport& device) {
  return text::format("[{}] {}", device.number, device_title(device));
}

std::string tool_in_words(const Fields& tool) {
  std::string words = "clprobe";
  if (const auto* version = field(tool, "version")) words += " " + to_text(*version);
  if (const auto* commit = field(tool, "commit")) words += " (commit " + to_text(*commit) + ")";
  return words;
}

std::string origin_of(const Report& report) {
  text::Strings pieces{tool_in_words(report.tool)};
  for (const auto* name : {"os", "kernel", "architecture", "cpu"}) {
    if (const auto* value = field(report.host, name)) pieces.push_back(to_text(*value));
  }
  std::erase(pieces, "");
  return text::join(pieces, " · ");
}

std::string tally_of(const DeviceReport& device) {
  const auto results = [&](Outcome outcome) {
    return how_many(device.results,
                    [&](const Result& result) { return result.outcome == outcome; });
  };
  text::Strings counts{text::format("{} ok", results(Outcome::ok))};
  if (const auto built =
          how_many(device.results, [](const Result& one) { return one.is_only_built; }))
    counts.back() += text::format(" ({} {})", text::counted(built, "file"), only_built);
  for (const auto severity : {Severity::violation, Severity::hazard, Severity::note}) {
    const auto count = how_many(device.oddities,
                                [&](const Oddity& oddity) { return oddity.severity == severity; });
    if (count > 0) counts.push_back(text::counted(count, name_of(severity)));
  }
  for (const auto outcome : {Outcome::blocked, Outcome::skipped}) {
    if (results(outcome) > 0)
      counts.push_back(text::format("{} {}", results(outcome), name_of(outcome)));
  }
  const auto* kernels = field(device.fuzz, "kernels");
  const auto* seed = field(device.fuzz, "seed");
  if (kernels != nullptr && seed != nullptr)
    counts.back() +=
        text::format("; {} generated kernels of seed {}", to_text(*kernels), to_text(*seed));
  return text::join(counts, ", ");
}

std::string other_blocks_of(const DeviceReport& device) {
  constexpr std::size_t most_reasons = 3;
  std::map<std::string, text::Strings> ids_by_reason;
  for (const auto& result : device.results) {
    if (result.outcome == Outcome::blocked && result.blocked_by.empty()) {
      ids_by_reason[result.reason].push_back(result.id);
    }
  }
  text::Strings phrases;
  for (const auto& [reason, ids] : ids_by_reason) {
    phrases.push_back(text::format("{} ({})", first_few(ids, 2), reason));
  }
  return first_few(phrases, most_reasons);
}

std::string_view state_of(const Result& result) {
  return result.failed() ? name_of(result.severity) : name_of(result.outcome);
}

const char* advice_label(std::optional<bool> is_tested) {
  return is_tested.value_or(false) ? "Workaround (tested here)" : "Suggestion (not tested)";
}

std::string repeatability_remark(const Result& result) {
  if (result.repeatability == Repeatability::in_sequence) return "only after other probes";
  if (result.repeatability == Repeatability::flaky) {
    return result.failures == result.runs
               ? "a race"
               : text::format("flaky: {} of {} runs", result.failures, result.runs);
  }
  // Experiments are no repeats.
  return result.runs == 1 && !result.blame ? "not confirmed" : "";
}

std::vector<Labelled> evidence_of(const Result& result) {
  std::vector<Labelled> evidence{
      {"About", result.subject},
      {"Checks", result.purpose},
      {"Reason", result.reason},
      {"Expected", result.expected},
      {"Observed", result.observed},
      {"Outcome", result.failed() && area_of(result.id) != "setup" ? how_it_failed(result) : ""},
      {area_of(result.id) == "setup" ? "Fix" : advice_label(result.advice_tested), result.advice},
      {"Blame", blame_in_words(result)},
      {"Launches", result.launches.empty() ? "" : to_text(result.launches)},
      {"Profile", result.profile.empty() ? "" : profile_in_words(result)},
      {"Experiments", result.checks.empty() ? "" : to_text(result.checks)},
      {"Related", text::join(result.related, ", ")},
      {"Test file", result.test_file},
      {"Time", time_of(result)}};
  std::erase_if(evidence, [](const Labelled& item) { return item.text.empty(); });
  return evidence;
}

}  // namespace clprobe
