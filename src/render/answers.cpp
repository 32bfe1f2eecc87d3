#include "render/answers.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "render/measurements.hpp"
#include "render/program_profile.hpp"
#include "render/program_summary.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// How the probes of one feature have fared.
class Feature {
 public:
  Feature(const DeviceReport& device, const char* globs, const char* except = "") {
    const auto included = text::words(globs);
    const auto excluded = text::words(except);
    for (const auto& result : device.results) {
      if (!text::matches_any(included, result.id) || text::matches_any(excluded, result.id))
        continue;
      is_present_ = true;
      has_gaps_ |= result.outcome == Outcome::blocked;
      has_run_ |= result.failed() || result.outcome == Outcome::ok;
      if (result.failed() && result.severity > Severity::note) failures_.push_back(&result);
    }
  }

  const std::vector<const Result*>& failures() const { return failures_; }

  // "printf has 1 everyday and 2 rare faults", or "" if it has none.
  std::string faults(const std::string& subject_and_verb) const {
    std::map<std::string_view, Impact> causes;
    for (const auto* failure : failures_) {
      auto& impact = causes[failure->cause.empty() ? failure->id : failure->cause];
      impact = std::max(impact, impact_of(*failure));
    }
    text::Strings counts;
    std::ptrdiff_t last_count = 0;
    for (const auto impact : {Impact::everyday, Impact::rare, Impact::pedantic}) {
      const auto count = std::count_if(causes.begin(), causes.end(),
                                       [&](const auto& cause) { return cause.second == impact; });
      if (count > 0) counts.push_back(text::format("{} {}", last_count = count, name_of(impact)));
    }
    if (counts.empty()) return "";
    return text::format("{} {} fault{}", subject_and_verb, text::listed(counts),
                        last_count > 1 ? "s" : "");
  }

  // It says `if_sound` only if nothing failed, and nothing was kept from running.
  std::string state(const std::string& subject, const std::string& if_sound) const {
    const auto said = [&](const std::string& words) {
      return std::string(text::trim(subject + " " + words));
    };
    if (!is_present_) return "";
    if (!failures_.empty()) return faults(said("has"));
    if (has_gaps_) return said(has_run_ ? "tested only in part" : "not tested");
    return said(has_run_ ? if_sound : "is not offered");
  }

 private:
  bool is_present_ = false;
  bool has_run_ = false;
  bool has_gaps_ = false;
  std::vector<const Result*> failures_;
};

std::string fact_in_words(const DeviceReport& device, const char* name) {
  const auto* value = field(device.facts, name);
  return value != nullptr ? value_in_words(*value) : "";
}

text::Strings about_groups(const DeviceReport& device) {
  constexpr std::size_t most_sizes = 8;
  text::Strings largest;
  text::Strings phrases{""};
  for (const auto& [fact, failed, where] :
       {std::array{"max_group_size", "group_sizes_failed", ""},
        {"max_group_size_with_barrier", "barrier_group_sizes_failed", " with a barrier"}}) {
    if (const auto size = fact_in_words(device, fact); !size.empty())
      largest.push_back(size + where);
    text::Strings sizes;
    if (const auto* list = held<Values>(field(device.facts, failed)))
      std::transform(list->begin(), list->end(), std::back_inserter(sizes), value_in_words);
    if (!sizes.empty())
      phrases.push_back(text::format("groups of {} fail{}", first_few(sizes, most_sizes), where));
  }
  if (!largest.empty()) phrases.front() = "up to " + text::join(largest, ", and ");
  phrases.push_back(Feature(device, "workgroup.*").faults("sizes have"));
  phrases.push_back(Feature(device, "barrier.*").faults("barriers have"));
  const Feature plain(device, "workitem.local-size workitem.dimensions.*");
  phrases.push_back(plain.failures().empty()
                        ? Feature(device, "workitem.*").faults("get_local_size and its kin have")
                        : "get_local_size or its kin go wrong even in plain use");
  if (phrases.back().empty()) phrases.back() = plain.state("get_local_size", "is right");
  return phrases;
}

text::Strings about_atomics(const DeviceReport& device) {
  const auto way = fact_in_words(device, "float_atomic_add");
  return {Feature(device, "atomics.*", "*-64 atomics.float*").state("int", "works"),
          Feature(device, "atomics.*-64").state("long", "works"),
          way.empty()       ? ""
          : way == "none"   ? "no float add was found to work"
          : way == "native" ? "float add is native"
                            : "float add takes a loop of " + way,
          Feature(device, "atomics.float*").faults("float has")};
}

// The option that the probe with this id is about, and the way of using it if there are several.
std::pair<std::string, std::string> option_probed_by(const std::string& id) {
  static const std::map<std::string_view, const char*> whole_ids{
      {"build.option.debug", "-g"},
      {"build.effect.relaxed-math", "all relaxing options together"},
      {"build.effect.each-option", "one that build.effect.each-option names"},
      {"build.rounding.claimed", "-cl-fp32-correctly-rounded-divide-sqrt"},
      {"binary.link-options", "options of the linker"},
      {"build.std.default", "the default of -cl-std"},
      {"build.warnings.as-errors", "-Werror"},
      {"build.warnings.clean-source", "-Werror"},
      {"build.warnings.forgotten", "-Werror"},
      {"build.warnings.silenced", "-w"}};
  if (const auto found = whole_ids.find(id); found != whole_ids.end()) return {found->second, ""};
  const auto name = id.substr(id.rfind('.') + 1);
  if (id.starts_with("build.define.")) return {"-D", name};
  if (id.starts_with("build.include.")) return {"-I", name};
  if (id.starts_with("build.whitespace.")) return {"white space", name};
  if (text::contains(id, ".std."))
    return {"-cl-std=" + text::replace_all(capitals(name), "-", "."),
            area_of(id) == "extensions" ? "with a claimed feature" : ""};
  return {"-cl-" + name, ""};
}

constexpr const char* probes_of_options =
    "build.option.* build.effect.* build.std.* build.define.* build.include.* build.whitespace.* "
    "build.warnings.* build.rounding.claimed extensions.std.* binary.link-options";

std::string about_options(const DeviceReport& device) {
  const Feature options(device, probes_of_options, "build.std.unlisted");
  std::map<std::string, text::Strings> ways_by_option;
  for (const auto* failure : options.failures()) {
    const auto [option, way] = option_probed_by(failure->id);
    auto& ways = ways_by_option[option];
    if (!way.empty()) ways.push_back(way);
  }
  text::Strings names;
  for (const auto& [option, ways] : ways_by_option)
    names.push_back(ways.empty() ? option : text::format("{} ({})", option, first_few(ways, 2)));
  return names.empty() ? options.state("", "all that were tried work")
                       : "these fail: " + text::join(names, ", ");
}

}  // namespace

std::string_view topic_of(const std::string& id) {
  const auto area = area_of(id);
  if (area == "workgroup" || area == "barrier" || area == "workitem") return "Groups";
  if (area == "atomics") return "Atomics";
  if (area == "printf") return "printf";
  return text::matches_any(text::words(probes_of_options), id) ? "Options" : "";
}

std::vector<Labelled> answers_for(const Report& report, const DeviceReport& device) {
  std::vector<Labelled> answers;
  const auto add = [&](const char* topic, text::Strings phrases) {
    std::erase(phrases, "");
    if (!phrases.empty()) answers.push_back({topic, text::join(phrases, "; ")});
  };
  if (device.verdict == Fitness::unusable) return answers;
  answers = coverage_of_program(device);
  add("Time", {time_of_program(report, device)});
  // What has not run would seem to work, or not to be offered.
  if (!report.complete) return answers;
  add("Groups", about_groups(device));
  add("Atomics", about_atomics(device));
  add("printf", {Feature(device, "printf.*").state("", "works")});
  add("Options", {about_options(device)});
  return answers;
}

}  // namespace clprobe
