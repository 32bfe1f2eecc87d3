#include "render/measurements.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "text/format.hpp"

namespace clprobe {
namespace {

// An object in a list is a name and a version, which need no labels.
std::string item_in_words(const Value& item) {
  if (!item.is_object()) return to_text(item);
  text::Strings values;
  for (const auto& value : item) values.push_back(to_text(value));
  return text::join(values, " ");
}

double magnitude_of(const Value& value) {
  return value.is_number() ? value.get<double>() : value.is_null() ? HUGE_VAL : 0;
}

const char* star_for(const DeviceReport& device, const std::string& fact) {
  return device.facts_limited_by.contains(fact) ? "*" : "";
}

// An error that was too large to have a number is null.
text::Strings largest_errors_first(const DeviceReport& device, std::string_view prefix) {
  std::vector<std::pair<std::string, Value>> errors(device.facts.begin(), device.facts.end());
  for (const auto& limited : device.facts_limited_by) {
    if (!device.facts.contains(limited.first)) errors.emplace_back(limited.first, nullptr);
  }
  std::erase_if(errors, [&](const auto& fact) {
    return !fact.first.starts_with(prefix) ||
           fact.first.substr(prefix.size()).starts_with("native_");
  });
  std::stable_sort(errors.begin(), errors.end(), [](const auto& a, const auto& b) {
    return magnitude_of(a.second) > magnitude_of(b.second);
  });
  text::Strings phrases;
  for (const auto& [name, value] : errors)
    phrases.push_back(text::format("{}={}{}", name.substr(prefix.size()),
                                   value.is_null() ? "inf" : to_text(value),
                                   star_for(device, name)));
  return phrases;
}

}  // namespace

std::vector<NumberRun> runs_in(const Value* list) {
  const auto* items = held<Values>(list);
  if (items == nullptr) return {};
  std::vector<NumberRun> runs;
  for (const auto& item : *items) {
    const auto* number = held<std::uint64_t>(&item);
    if (number == nullptr) return {};
    if (runs.empty() || *number == 0 || runs.back().last != *number - 1) runs.push_back({*number});
    runs.back().last = *number;
  }
  return runs;
}

std::string duration_in_words(std::uint64_t milliseconds) {
  if (milliseconds < 1000) return text::format("{}ms", milliseconds);
  return text::format("{:.1f}s", static_cast<double>(milliseconds) / 1000);
}

std::string value_in_words(const Value& value) {
  text::Strings pieces;
  for (const auto& [first, last] : runs_in(&value)) {
    pieces.push_back(first == last ? std::to_string(first) : text::format("{}-{}", first, last));
  }
  if (const auto* list = held<Values>(&value); list != nullptr && pieces.empty()) {
    for (const auto& item : *list) pieces.push_back(item_in_words(item));
  }
  const auto words = pieces.empty() ? to_text(value) : text::join(pieces, ", ");
  return words.empty() ? "none" : words;
}

std::vector<Labelled> facts_in_words(const DeviceReport& device, std::size_t most_errors) {
  enum Line : std::uint8_t { has, lacks, measured, failing };
  constexpr std::array labels{"Has", "Lacks", "Measured", "Failing"};
  std::array<text::Strings, labels.size()> phrases;
  for (const auto& [name, value] : device.facts) {
    const auto words = value_in_words(value);
    if (const auto* works = held<bool>(&value)) {
      phrases[*works ? has : lacks].push_back(name + star_for(device, name));
    } else if (name.ends_with("_sizes_failed")) {
      if (words != "none")
        phrases[failing].push_back(name.substr(0, name.rfind('_')) + "=" + words);
    } else if (!name.ends_with("_sizes_ok") && !name.starts_with("ulp_")) {
      phrases[measured].push_back(text::format("{}={}{}", name, words, star_for(device, name)));
    }
  }
  std::vector<Labelled> lines;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!phrases[i].empty()) lines.push_back({labels[i], text::join(phrases[i], ", ")});
  }
  for (const auto& [label, prefix] :
       {std::pair("ULP error", "ulp_"), std::pair("Native ULP", "ulp_native_")}) {
    const auto errors = largest_errors_first(device, prefix);
    if (!errors.empty()) lines.push_back({label, first_few(errors, most_errors)});
  }
  if (!device.facts_limited_by.empty())
    lines.push_back(
        {"Starred",
         "limited by an oddity of this device, which facts_limited_by in the JSON names"});
  return lines;
}

std::string time_of(const Result& result) {
  if (!result.milliseconds) return "";
  auto words = duration_in_words(*result.milliseconds);
  if (result.driver_milliseconds) {
    words += ", " + duration_in_words(*result.driver_milliseconds) + " of it in the driver";
  }
  return words;
}

std::string time_of(const Report& report) {
  const auto* milliseconds = held<std::uint64_t>(field(report.tool, "milliseconds"));
  if (milliseconds == nullptr) return "";
  return "The run took " + duration_in_words(*milliseconds) + ".";
}

std::string time_of(const DeviceReport& device, std::size_t most_areas) {
  std::map<std::string_view, std::uint64_t> by_area;
  std::uint64_t total = 0;
  std::uint64_t in_driver = 0;
  std::uint64_t cut_short = 0;
  for (const auto& result : device.results) {
    if (!result.milliseconds) continue;
    by_area[area_of(result.id)] += *result.milliseconds;
    (result.driver_milliseconds ? total : cut_short) += *result.milliseconds;
    in_driver += result.driver_milliseconds.value_or(0);
  }
  if (by_area.empty()) return "";
  auto words = time_of({.milliseconds = total, .driver_milliseconds = in_driver});
  if (cut_short > 0) words += ", and " + duration_in_words(cut_short) + " in crashes and hangs";
  if (by_area.size() == 1) return words;

  std::vector<std::pair<std::string_view, std::uint64_t>> areas(by_area.begin(), by_area.end());
  std::stable_sort(areas.begin(), areas.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  areas.resize(std::min(areas.size(), most_areas));
  text::Strings slowest;
  for (const auto& [area, time] : areas) {
    slowest.push_back(text::format("{} {}", area, duration_in_words(time)));
  }
  return words + ", summed over all workers. Slowest: " + text::join(slowest, ", ");
}

}  // namespace clprobe
