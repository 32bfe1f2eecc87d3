#include "render/program_summary.hpp"

#include <algorithm>
#include <map>

#include "render/digest.hpp"
#include "render/program_profile.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr std::size_t most_named = 4;

bool is_of_program(const Result& result) { return area_of(result.id) == "app"; }
bool is_of_kernel(const Result& result) { return is_of_program(result) && !result.subject.empty(); }
bool was_judged(const Result& result) { return result.failed() || result.outcome == Outcome::ok; }

std::size_t count_of(const DeviceReport& device, const auto& counts) {
  return static_cast<std::size_t>(
      std::count_if(device.results.begin(), device.results.end(), counts));
}

std::size_t findings_with(const DeviceReport& device, Blame blame) {
  return count_of(device, [&](const Result& one) {
    return is_of_program(one) && one.failed() && !one.cause.starts_with("app.") &&
           one.severity > Severity::note && one.blame.value_or(Blame::unknown) == blame;
  });
}

std::uint64_t launches_of(const DeviceReport& device, const char* which) {
  std::uint64_t sum = 0;
  for (const auto& result : device.results) {
    if (const auto* count = held<std::uint64_t>(field(result.launches, which))) sum += *count;
  }
  return sum;
}

std::string ending_of(const Report& report) {
  if (report.command.contains("ended_by")) return " was ended, as --seconds asks";
  const auto* status = field(report.command, "status");
  return status != nullptr ? " exited with " + to_text(*status) : " was watched";
}

}  // namespace

bool was_watched(const DeviceReport& device) { return count_of(device, is_of_program) > 0; }

bool does_setup_lead(const Report& report) {
  return std::none_of(report.devices.begin(), report.devices.end(), was_watched) ||
         std::any_of(report.setup.begin(), report.setup.end(), is_obstacle_to_program);
}

Labelled verdict_on_program(const DeviceReport& device) {
  text::Strings parts;
  if (const auto count = findings_with(device, Blame::program); count > 0)
    parts.push_back(text::counted(count, "mistake") + " in the program");
  if (const auto count = findings_with(device, Blame::driver); count > 0) {
    const auto sure = count_of(device, [](const Result& one) {
      return one.blame == Blame::driver && one.severity == Severity::violation;
    });
    const auto kernels = count_of(device, [](const Result& one) {
      return is_of_kernel(one) && one.failed() && one.blame == Blame::driver;
    });
    parts.push_back(text::format("the driver {}{}", sure < count ? "probably " : "",
                                 kernels < count
                                     ? "has " + text::counted(count, "fault")
                                     : "gets " + text::counted(count, "kernel") + " wrong"));
  }
  if (const auto count = findings_with(device, Blame::setup); count > 0)
    parts.push_back(text::counted(count, "fault") + " in its set-up");
  if (const auto count = findings_with(device, Blame::unknown); count > 0)
    parts.push_back(text::counted(count, "unexplained problem"));
  const auto kernels = count_of(device, is_of_kernel);
  const auto left_out =
      count_of(device, [](const Result& one) { return is_of_kernel(one) && !was_judged(one); });
  const auto gap = left_out == 0 ? ""
                                 : text::format("{} of {} could not be judged.", left_out,
                                                text::counted(kernels, "kernel"));
  if (!parts.empty())
    return {capitals(text::listed(parts)), gap.empty() ? "each is explained below." : gap};
  if (left_out == kernels) return {"NOT JUDGED", kernels == 0 ? "no kernel was launched." : gap};
  return {left_out > 0 ? "JUDGED ONLY IN PART" : "NO FAULT FOUND",
          gap.empty() ? "one program cannot clear a device." : gap};
}

std::string end_of_program(const Report& report) {
  const auto* name = field(report.command, "name");
  return (name != nullptr ? to_text(*name) : "The program") + ending_of(report) + ".";
}

std::string headline_of(const Report& report, const DeviceReport& device) {
  const auto* name = field(report.command, "name");
  const auto [verdict, reason] = verdict_in_words(report, device);
  const bool is_whole = count_of(device, [](const Result& one) {
                          return is_of_kernel(one) && !was_judged(one);
                        }) == 0;
  const auto end = " It" + ending_of(report) + ".";
  const bool has_obstacle =
      std::any_of(report.setup.begin(), report.setup.end(), is_obstacle_to_program);
  return text::format("{} on {}: {}{}{}{}", name != nullptr ? to_text(*name) : "The program",
                      device.name, has_obstacle ? "A FAULT IN ITS SET-UP. Apart from that, " : "",
                      verdict,
                      is_whole && device.verdict != Fitness::unusable ? "." : ": " + reason, end);
}

std::vector<Labelled> coverage_of_program(const DeviceReport& device) {
  std::vector<Labelled> rows;
  const auto kernels = count_of(device, is_of_kernel);
  if (kernels == 0) return rows;
  std::set<std::string> made;
  // The kernels, by the reason and the check. No check stands for all.
  std::map<std::string, std::map<std::string, text::Strings>> left_out;
  std::size_t judged = 0;
  for (const auto& result : device.results) {
    if (!is_of_kernel(result)) continue;
    if (!was_judged(result)) {
      left_out[result.reason][""].push_back(result.subject);
      continue;
    }
    ++judged;
    for (const auto& [check, outcome] : result.checks) {
      const auto words = to_text(outcome);
      if (words == check_cut_short) continue;
      if (!words.starts_with(check_not_run)) {
        made.insert(check);
      } else {
        left_out[words.substr(std::string_view(check_not_run).size())][check].push_back(
            result.subject);
      }
    }
  }
  auto checked = text::format("{} of {}", judged, text::counted(kernels, "kernel"));
  if (const auto launches = launches_of(device, "made"); launches > 0) {
    checked += text::format(", {} of {} launch{}", launches_of(device, "judged"), launches,
                            launches == 1 ? "" : "es");
  }
  if (!made.empty()) checked += ": " + text::join({made.begin(), made.end()}, ", ");
  rows.push_back({"Checked", checked});
  for (const auto& [reason, by_check] : left_out) {
    std::map<text::Strings, text::Strings> by_kernels;
    for (const auto& [check, names] : by_check) by_kernels[names].push_back(check);
    for (const auto& [names, checks] : by_kernels) {
      auto what = text::listed(checks);
      if (what.empty() || names.size() < judged)
        what += (what.empty() ? "" : " for ") + first_few(names, most_named);
      rows.push_back({rows.size() == 1 ? "Not checked" : "", what + " (" + reason + ")"});
    }
  }
  return rows;
}

std::vector<Labelled> checks_of_kernels(const DeviceReport& device) {
  std::vector<Labelled> rows;
  for (const auto& result : device.results) {
    if (!is_of_kernel(result)) continue;
    text::Strings parts{text::format("{}: {}", result.subject, state_of(result))};
    if (!result.failed()) parts.push_back(result.observed);
    parts.push_back(profile_in_words(result));
    for (const auto& [check, outcome] : result.checks)
      parts.push_back(check + " " + to_text(outcome));
    std::erase(parts, "");
    rows.push_back({"Kernel", text::join(parts, "; ")});
  }
  return rows;
}

std::string circumstances_of_program(const Report& report) {
  text::Strings sentences;
  for (const auto& check : report.setup) {
    if (check.id.starts_with("setup.program-") && check.outcome == Outcome::ok)
      sentences.push_back(check.observed);
  }
  return text::join(sentences, " ");
}

std::string_view mistake_in_words(Mistake mistake) {
  switch (mistake) {
    case Mistake::out_of_bounds:
      return "out of bounds";
    case Mistake::access:
      return "wrong access";
    case Mistake::call:
      return "wrong call";
    case Mistake::source:
      return "build fails";
    case Mistake::other:
      return "mistake";
    default:
      return name_of(mistake);
  }
}

}  // namespace clprobe
