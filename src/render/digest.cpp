#include "render/digest.hpp"

#include <algorithm>
#include <map>

#include "model/other_gpus.hpp"
#include "render/program_summary.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/paths.hpp"

namespace clprobe {
namespace {

std::size_t faults_of(const DeviceReport& device, Impact impact) {
  return static_cast<std::size_t>(
      std::count_if(device.oddities.begin(), device.oddities.end(), [&](const Oddity& oddity) {
        return oddity.severity > Severity::note && impact_of(oddity) == impact &&
               !oddity.may_be_users_fault();
      }));
}

std::string lesser_faults_in_words(const DeviceReport& device) {
  if (device.scope == quick_scope) return " A quick run does not look for rarer ones.";
  text::Strings counts;
  for (const auto impact : {Impact::rare, Impact::pedantic}) {
    if (const auto count = faults_of(device, impact); count > 0)
      counts.push_back(text::format("{} {}", count, name_of(impact)));
  }
  return counts.empty() ? "" : " Others: " + text::join(counts, ", ") + ".";
}

Labelled verdict_on_target(const DeviceReport& device) {
  std::size_t files = 0;
  std::size_t built = 0;
  for (const auto& result : device.results) {
    files += result.is_build_of_file ? 1 : 0;
    built += result.is_only_built ? 1 : 0;
  }
  return {"BUILT ONLY", text::format("the compiler takes {} of {}. Nothing was launched.", built,
                                     text::counted(files, "file"))};
}

bool was_searched(const DeviceReport& device) {
  return std::any_of(device.oddities.begin(), device.oddities.end(),
                     [](const Oddity& one) { return one.touches.has_value(); });
}

bool is_lead(const Oddity& oddity) { return oddity.touches && !oddity.touches->empty(); }

std::string leads_in_words(const DeviceReport& device) {
  if (!was_searched(device)) return "";
  const auto count = std::count_if(device.oddities.begin(), device.oddities.end(), is_lead);
  return count == 0
             ? " Your kernels hold no oddity's trigger, which does not clear them."
             : text::format(" Your kernels hold the trigger of {}: each is a lead, and no proof.",
                            count == 1 ? "1 oddity" : text::format("{} oddities", count));
}

// Each file by as little of its path as tells it from the others.
std::map<std::string, std::string> names_of_touched_files(const DeviceReport& device) {
  std::set<std::string> paths;
  for (const auto& oddity : device.oddities) {
    for (const auto& touch : oddity.touches.value_or(std::vector<Touch>()))
      paths.insert(touch.file);
  }
  return text::distinct_tails(paths);
}

std::string places_of(const Oddity& oddity, const std::map<std::string, std::string>& names) {
  constexpr std::size_t most_places = 3;
  text::Strings places;
  for (const auto& touch : oddity.touches.value_or(std::vector<Touch>()))
    places.push_back(text::format("{}:{}", names.at(touch.file), touch.line));
  return places.empty() ? "" : "May touch " + first_few(places, most_places) + ".";
}

std::string_view kind_of(const Oddity& oddity, const Result* lead) {
  if (lead == nullptr || oddity.severity == Severity::note) return name_of(oddity.severity);
  if (lead->mistake) return mistake_in_words(*lead->mistake);
  if (lead->outcome == Outcome::crashed) return "crash";
  if (lead->outcome == Outcome::timeout) return "hang";
  if (lead->step == "build" && lead->blame) return "build fails";
  if (lead->blame == Blame::unknown) return "unexplained";
  if (oddity.severity == Severity::hazard && lead->blame != Blame::driver) return "hazard";
  if (area_of(oddity.id) == "info") return "wrong claim";
  if (lead->step == "build" && !lead->call.empty()) return "build fails";
  return lead->call.empty() ? "wrong result" : "wrong status";
}

std::string history_of(const Known& known) {
  if (known.seen_on.empty()) return "Not seen before: please report it.";
  return text::format("Seen on {}{}{}.", text::join(known.seen_on, ", "),
                      known.absent_on.empty() ? "" : "; not on ",
                      text::join(known.absent_on, ", "));
}

std::string upgrade_of(const Known& known) {
  if (known.seen_on.empty()) return "not seen before: please report it";
  return known.gone_in.empty() ? "" : "gone in " + known.gone_in;
}

text::Strings further_errors_of(const Result& build) {
  constexpr std::size_t most_errors = 2;
  text::Strings errors;
  for (const auto& message : text::diagnostics_in(build.log)) {
    const auto& words = message.words;
    const bool is_telling =
        text::contains(text::lower(words), "error:") || !text::last_words(words).empty();
    if (is_telling && errors.size() < most_errors && !text::contains(build.summary, words) &&
        !text::has(errors, words))
      errors.push_back(words);
  }
  return errors;
}

// Not every command lists the pieces of its advice.
text::Strings cures_of(const Result* failure) {
  if (failure == nullptr || !failure->advice_tested.value_or(false)) return {};
  return failure->workarounds.empty() ? text::Strings{failure->advice} : failure->workarounds;
}

std::vector<Finding> findings_of(const DeviceReport& device) {
  std::map<std::string_view, const Result*> results;
  std::map<std::string_view, std::size_t> blocked_by;
  for (const auto& result : device.results) {
    results[result.id] = &result;
    ++blocked_by[result.blocked_by];
  }
  const auto file_names = names_of_touched_files(device);
  std::vector<Finding> all;
  for (const auto& oddity : device.oddities) {
    const auto* lead = results[oddity.id];
    Finding finding{oddity, lead, kind_of(oddity, lead)};
    text::Strings remarks{lead != nullptr ? repeatability_remark(*lead) : ""};
    if (oddity.severity == Severity::hazard && finding.kind != "hazard" &&
        (lead == nullptr || !lead->mistake))
      remarks.emplace_back("a hazard");
    std::size_t blocked = 0;
    for (const auto& id : oddity.probes) blocked += blocked_by[id];
    if (blocked > 0) remarks.push_back(text::format("blocks {}", blocked));
    std::erase(remarks, "");
    finding.remarks = text::join(remarks, ", ");
    finding.places = places_of(oddity, file_names);
    finding.cures_of_all = finding.cures = cures_of(lead);
    for (const auto& id : oddity.probes) {
      std::erase_if(finding.cures_of_all, [own = cures_of(results[id])](const auto& cure) {
        return !text::has(own, cure);
      });
    }
    if (const auto& known = oddity.known) {
      finding.upgrade = upgrade_of(*known);
      finding.history =
          history_of(*known) + (known->gone_in.empty() ? "" : " It is " + finding.upgrade + ".");
    }
    all.push_back(std::move(finding));
  }
  return all;
}

}  // namespace

Labelled verdict_in_words(const Report& report, const DeviceReport& device) {
  if (device.scope == target_scope) return verdict_on_target(device);
  if (std::all_of(device.results.begin(), device.results.end(),
                  [](const Result& one) { return one.id.ends_with(fit_suffix); }))
    return {"NOT PROBED", "this report has only what it claims."};
  if (!device.verdict)
    return {"NOT RATED",
            "an earlier release made this report, so all its faults count as everyday."};
  if (was_watched(device) && device.verdict != Fitness::unusable) return verdict_on_program(device);
  if (!report.command.empty() && device.verdict == Fitness::unknown)
    return {"NOT USED", "the program was not seen to launch a kernel on it."};
  const auto others = lesser_faults_in_words(device) + leads_in_words(device);
  switch (*device.verdict) {
    case Fitness::sound:
      return {"SOUND", "no fault that can hit everyday code was found." + others};
    case Fitness::care:
      return {"USE WITH CARE", text::counted(faults_of(device, Impact::everyday), "fault") +
                                   " can hit everyday code." + others};
    case Fitness::unusable:
      return {"UNUSABLE", "it cannot run the simplest kernel."};
    case Fitness::unknown:
      break;
  }
  if (!device.fuzz.empty())
    return {"NO VERDICT", "fuzzing found no everyday fault, but cannot clear a device." + others};
  return {"NO VERDICT", "too little of the battery ran." + others};
}

text::Strings Finding::description(bool with_example) const {
  const auto fault = lead != nullptr ? fault_in_words(*lead) : "";
  if (fault.empty()) return {oddity.summary};
  const bool is_users = area_of(oddity.id) == "file" || area_of(oddity.id) == "app";
  if (!with_example && !is_users) return {fault};
  return {fault, "Example: " + oddity.summary};
}

text::Strings Finding::background() const {
  text::Strings sentences;
  if (lead == nullptr) return sentences;
  if (const auto& ids = lead->related; !ids.empty()) {
    sentences.push_back(text::format(
        "On similar code, the battery's {} {} here too. 'clprobe --only {}' shows how.",
        text::listed(ids), ids.size() > 1 ? "fail" : "fails", ids.front()));
  }
  // "The driver crashed in clBuildProgram" leaves the reader to guess what it was asked to do.
  if (lead->outcome != Outcome::odd && lead->summary.starts_with(lead->observed) &&
      !lead->purpose.empty() && fault_in_words(*lead).empty())
    sentences.push_back("The probe checks that " + lead->purpose + ".");
  if (area_of(lead->id) == "app" && lead->step == "build") {
    for (const auto& error : further_errors_of(*lead)) sentences.push_back("Then: " + error);
  }
  const auto lines = text::lines(text::trim(lead->log));
  const auto is_quoted = [&](std::string_view line) {
    const auto ending =
        text::trim(line.substr(line.size() - std::min<std::size_t>(line.size(), 12)));
    return ending.size() > 3 && text::contains(lead->summary, ending);
  };
  if (lead->outcome != Outcome::odd && !lines.empty() &&
      std::none_of(lines.begin(), lines.end(), is_quoted))
    sentences.push_back("The driver last printed: " + std::string(text::trim(lines.back())));
  return sentences;
}

text::Strings Finding::members() const {
  auto others = oddity.probes;
  std::erase(others, oddity.id);
  return others;
}

Digest digest_of(const DeviceReport& device, const View& view) {
  Digest digest{.lesser = {{"Everyday"}, {"Rare"}, {"Pedantic"}, {"Notes"}}};
  const bool leads_go_first = was_searched(device);
  for (auto& finding : findings_of(device)) {
    const auto& oddity = finding.oddity;
    if (impact_of(oddity) < view.least_impact) continue;
    const std::size_t group =
        oddity.severity == Severity::note ? 3 : 2 - static_cast<std::size_t>(impact_of(oddity));
    const bool goes_first = leads_go_first ? is_lead(oddity) || area_of(oddity.id) == "smoke" ||
                                                 (oddity.can_hurt() && oddity.may_be_users_fault())
                                           : oddity.can_hurt();
    (goes_first ? digest.first : digest.lesser[group].findings).push_back(std::move(finding));
  }
  std::vector<Finding> first;
  for (const auto impact : {Impact::everyday, Impact::rare, Impact::pedantic}) {
    std::copy_if(digest.first.begin(), digest.first.end(), std::back_inserter(first),
                 [&](const Finding& one) { return impact_of(one.oddity) == impact; });
  }
  digest.first = std::move(first);
  std::erase_if(digest.lesser, [](const FindingGroup& group) { return group.findings.empty(); });
  return digest;
}

}  // namespace clprobe
