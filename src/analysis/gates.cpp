#include "analysis/gates.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "analysis/file_ids.hpp"
#include "model/command_end.hpp"
#include "model/input_error.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

std::optional<double> as_number(const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
  return number;
}

bool is_met(const Requirement& requirement, const std::string& measured) {
  const auto& comparison = requirement.comparison;
  if (comparison.empty()) return !text::has({"false", "0", "none", ""}, measured);
  const auto have = as_number(measured);
  const auto want = as_number(requirement.value);
  if (!have || !want) return comparison == "=" && measured == requirement.value;
  if (*have == *want) return comparison.ends_with('=');
  return comparison.starts_with(*have > *want ? '>' : '<');
}

std::string not_measured(const std::string& fact, const Fields& facts) {
  text::Strings names;
  for (const auto& entry : facts) names.push_back(entry.first);
  const auto guess = text::closest(fact, names);
  return "was not measured" + (guess.empty() ? "" : ", but " + guess + " was");
}

void add_untested(text::Strings& reasons, const DeviceReport& device) {
  if (device.results.empty())
    reasons.push_back(text::format("[{}] {} was not probed", device.number, device.name));
  std::map<std::string, text::Strings> ids_by_reason;
  for (const auto& result : device.results) {
    if (result.outcome == Outcome::blocked && !result.prevented_by.empty() &&
        !is_unjudged_kernel(result))
      ids_by_reason[result.reason].push_back(result.id);
  }
  for (const auto& [reason, ids] : ids_by_reason) {
    reasons.push_back(
        text::format("[{}] {} was not tested by {}{}: {}", device.number, device.name, ids.front(),
                     ids.size() > 1 ? text::format(" and {} more", ids.size() - 1) : "", reason));
  }
}

// One that fails the smoke test is not fuzzed, and has that failure to show for it.
bool was_fuzzed_with_nothing(const DeviceReport& device) {
  const auto* kernels = field(device.fuzz, "kernels");
  return kernels != nullptr && *kernels == 0 &&
         std::none_of(device.results.begin(), device.results.end(), stops_all_kernels);
}

// Runs of `fuzz` and `watch` may have only the smoke test in common.
bool is_beyond_smoke(const Result& result) {
  return area_of(result.id) != "smoke" && !is_found_by_running(result.id);
}

}  // namespace

bool stops_all_kernels(const Result& result) {
  const bool is_broken = result.outcome == Outcome::blocked ||
                         (result.failed() && result.repeatability == Repeatability::always);
  return is_broken && area_of(result.id) == "smoke" && result.id != "smoke.clean-exit";
}

bool some_device_works(const Report& report) {
  return std::any_of(report.devices.begin(), report.devices.end(), [](const DeviceReport& device) {
    return std::none_of(device.results.begin(), device.results.end(), stops_all_kernels);
  });
}

text::Strings severity_gate(const Report& report, Severity least, Impact least_impact) {
  const auto counts = [&](const auto& failure) {
    return failure.severity >= least && impact_of(failure) >= least_impact;
  };
  text::Strings reasons;
  for (const auto& result : report.setup) {
    if (!result.failed() || !counts(result)) continue;
    reasons.push_back(text::format("the set-up has a {}: {}", name_of(result.severity), result.id));
  }
  for (const auto& device : report.devices) {
    const auto count = std::count_if(device.oddities.begin(), device.oddities.end(), counts);
    if (count == 0) continue;
    reasons.push_back(text::format("[{}] {} has {}{}", device.number, device.name,
                                   text::counted(static_cast<std::size_t>(count), name_of(least)),
                                   least == Severity::violation ? "" : " or worse"));
  }
  return reasons;
}

text::Strings untested_gate(const Report& report) {
  text::Strings reasons;
  if (!report.complete) reasons.emplace_back("the report is incomplete: its run was interrupted");
  for (const auto& device : report.devices) add_untested(reasons, device);
  return reasons;
}

bool is_unjudged_kernel(const Result& result) {
  const bool was_prevented = !result.prevented_by.empty();
  if (area_of(result.id) == "app")
    return was_prevented || result.outcome == Outcome::skipped ||
           result.outcome == Outcome::blocked;
  return was_prevented && text::matches_any({"file.*.agrees", "file.*.recorded"}, result.id);
}

text::Strings program_gate(const Report& report, const IsAccepted& is_accepted) {
  text::Strings reasons;
  if (auto failure = failure_of_command(report); !failure.empty())
    reasons.push_back(std::move(failure));
  if (const auto* check = missed_launches(report))
    reasons.push_back("the program's launches were not seen: " + check->summary);
  for (const auto& device : report.devices) {
    if (was_fuzzed_with_nothing(device)) {
      reasons.push_back(
          text::format("[{}] {} has run no generated kernel: raise --count or --seconds",
                       device.number, device.name));
    }
    for (const auto& result : device.results) {
      if (!is_unjudged_kernel(result) || (is_accepted && is_accepted(result.id))) continue;
      reasons.push_back(text::format("{} was not judged on [{}] {}: {}", result.id, device.number,
                                     device.name,
                                     result.reason.empty() ? result.prevented_by : result.reason));
    }
  }
  return reasons;
}

const Result* missed_launches(const Report& report) {
  for (const auto& check : report.setup) {
    if (check.id == "setup.watch" && check.failed()) return &check;
  }
  return nullptr;
}

std::string why_unfit_as_baseline(const Report& baseline) {
  if (missed_launches(baseline) != nullptr) return "its run did not see the program's launches";
  const auto& devices = baseline.devices;
  if (std::all_of(devices.begin(), devices.end(),
                  [](const DeviceReport& device) { return device.results.empty(); })) {
    return "no device was probed in it";
  }
  if (!baseline.complete) return "its run was interrupted";
  if (std::any_of(devices.begin(), devices.end(), was_fuzzed_with_nothing))
    return "a device has run no generated kernel in it";
  return some_device_works(baseline) ? "" : "no device could run a kernel in it";
}

bool has_a_probe_of(const Report& baseline, const DeviceReport& device) {
  const bool is_only_smoke =
      std::none_of(device.results.begin(), device.results.end(), is_beyond_smoke);
  std::set<std::string> wanted;
  for (const auto& result : device.results) {
    if (is_only_smoke || is_beyond_smoke(result)) wanted.insert(result.id);
  }
  for (const auto& earlier : baseline.devices) {
    for (const auto& result : with_later_file_ids(earlier, device).results) {
      if (result.outcome != Outcome::blocked && wanted.contains(result.id)) return true;
    }
  }
  return false;
}

Requirement parse_requirement(const std::string& typed) {
  const auto start = std::min(typed.find_first_of("<>="), typed.size());
  const auto end = std::min(typed.find_first_not_of("<>=", start), typed.size());
  Requirement requirement{typed, text::lower(text::trim(std::string_view(typed).substr(0, start))),
                          text::replace_all(typed.substr(start, end - start), "==", "="),
                          std::string(text::trim(std::string_view(typed).substr(end)))};
  const auto& comparison = requirement.comparison;
  const bool is_valid =
      comparison.empty() || (comparison == "=" && !requirement.value.empty()) ||
      (text::has({">=", "<=", ">", "<"}, comparison) && as_number(requirement.value));
  if (requirement.fact.empty() || !is_valid) {
    throw InputError("--require '" + typed +
                     "' is not of the form FACT, FACT>=N, FACT<=N or FACT=VALUE");
  }
  return requirement;
}

text::Strings requirement_gate(const Report& report, const Requirement& requirement) {
  text::Strings reasons;
  for (const auto& device : report.devices) {
    const auto* measured = field(device.facts, requirement.fact);
    if (measured != nullptr && is_met(requirement, to_text(*measured))) continue;
    reasons.push_back(text::format("[{}] {} does not meet '{}': {} {}", device.number, device.name,
                                   requirement.text, requirement.fact,
                                   measured != nullptr
                                       ? "is " + to_text(*measured)
                                       : not_measured(requirement.fact, device.facts)));
  }
  return reasons;
}

}  // namespace clprobe
