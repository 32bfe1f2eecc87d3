#include "render/difference_wording.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "render/measurements.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t longest_whole_list = 60;
constexpr std::size_t longest_value = 900;

std::string_view variant_state(const Difference& difference, const Variant& variant) {
  if (variant.severity) return name_of(*variant.severity);
  if (variant.outcome) return name_of(*variant.outcome);
  if (variant.value) return "present";
  return difference.topic == Topic::setup ? "ok" : "absent";
}

std::string outcome_in_words(const Difference& difference, const Variant& variant,
                             bool with_detail = true) {
  const auto state = variant_state(difference, variant);
  if (state == "absent") return "not run";
  if (!with_detail || variant.detail.empty()) return std::string(state);
  return text::format("{}: {}", state, variant.detail);
}

std::string outcome_change(const Difference& difference) {
  const auto& was = difference.variants.front();
  const auto& now = difference.variants.back();
  auto before = outcome_in_words(difference, was, false);
  if (was.outcome && was.severity && was.severity == now.severity) {
    before += text::format(" ({})", name_of(*was.outcome));
  }
  const auto change = before + " → " + outcome_in_words(difference, now);
  if (!was.severity || now.severity) return change;
  return change + ". It was: " + was.detail;
}

const Values* list_in(const Variant& variant) {
  return variant.value ? held<Values>(&*variant.value) : nullptr;
}

// Whether all its values are lists, too long to compare by eye.
bool has_long_lists(const Difference& difference) {
  bool is_long = false;
  std::size_t lists = 0;
  for (const auto& variant : difference.variants) {
    if (!variant.value) continue;
    const auto* list = list_in(variant);
    if (list == nullptr || (lists == 0 && list->empty())) return false;
    ++lists;
    is_long = is_long || value_in_words(*variant.value).size() > longest_whole_list;
  }
  return is_long && lists > 1;
}

std::string items_not_in(const Values& items, const Values& others) {
  std::set<std::string> known;
  for (const auto& other : others) known.insert(to_text(other));
  Values rest;
  for (const auto& item : items) {
    if (!known.contains(to_text(item))) rest.push_back(item);
  }
  return rest.empty() ? "" : value_in_words(rest);
}

std::string list_against(const Values& list, const Values& reference) {
  text::Strings changes;
  if (auto lost = items_not_in(reference, list); !lost.empty())
    changes.push_back("without " + lost);
  if (auto more = items_not_in(list, reference); !more.empty()) changes.push_back("with " + more);
  return changes.empty() ? "the same items" : text::join(changes, "; ");
}

text::Strings variant_texts(const Difference& difference) {
  const bool is_outcome = has_outcomes(difference);
  const bool is_relative = has_long_lists(difference);
  const Values* reference = nullptr;
  text::Strings texts;
  for (const auto& variant : difference.variants) {
    if (is_outcome) {
      texts.push_back(outcome_in_words(difference, variant));
    } else if (!variant.value) {
      texts.emplace_back("absent");
    } else if (!is_relative) {
      texts.push_back(value_in_words(*variant.value));
    } else if (reference == nullptr) {
      reference = list_in(variant);
      texts.push_back(text::counted(reference->size(), "item"));
    } else {
      texts.push_back(list_against(*list_in(variant), *reference));
    }
    if (!is_outcome) texts.back() = text::shortened(texts.back(), longest_value);
  }
  return texts;
}

std::string columns_in_words(const Comparison& comparison, const Variant& variant) {
  const auto& columns = variant.columns;
  constexpr std::size_t most_named = 12;
  text::Strings names;
  for (std::size_t i = 0; i < std::min(columns.size(), most_named); ++i) {
    names.push_back(column_name(comparison, columns[i]));
  }
  if (columns.size() > most_named) {
    names.push_back(text::format("and {} more", columns.size() - most_named));
  }
  if (columns.size() > 1 && variant.details_differ) {
    names.back().append(" (quoting " + column_name(comparison, variant.detail_column) + ")");
  }
  return text::join(names, ", ");
}

std::string joined_variants(const std::vector<Labelled>& variants) {
  constexpr std::size_t most_variants = 12;
  text::Strings pieces;
  for (const auto& [columns, words] : variants) {
    if (pieces.size() == most_variants) {
      pieces.push_back(text::format("and {} more", variants.size() - most_variants));
      break;
    }
    pieces.push_back(columns + ": " + words);
  }
  return text::join(pieces, " · ");
}

// One OpenCL version or extension brings many properties that others lack altogether.
bool can_share_a_cause(const Difference& difference) {
  const auto& variants = difference.variants;
  return difference.topic == Topic::probe ||
         (difference.topic == Topic::claim && variants.size() == 2 &&
          !(variants[0].value && variants[1].value));
}

// Equal for differences that went the same way for the same reasons.
std::string cause_key(const Difference& difference) {
  auto key = text::format("{} {}", name_of(difference.topic), name_of(difference.change));
  for (const auto& variant : difference.variants) {
    key += "\n" + (variant.cause.empty() ? std::string(variant_state(difference, variant))
                                         : variant.cause);
    for (const auto column : variant.columns) key += " " + std::to_string(column);
  }
  return key;
}

std::string matrix_headline(const Grid& grid) {
  std::size_t devices = 0;
  for (const auto& column : grid.columns) devices += column.device ? column.count : 0;
  const auto compared = text::counted(devices, "device");
  if (grid.differences.empty()) return compared + ": no differences.";
  return text::format("{} of {} kinds: {}.", compared, grid.columns.size(),
                      text::counted(grouped_differences(grid).size(), "difference"));
}

}  // namespace

std::vector<DifferenceGroup> grouped_differences(const Grid& grid) {
  std::vector<DifferenceGroup> groups;
  std::map<std::string, std::size_t> places;
  for (const auto& difference : grid.differences) {
    const auto place = can_share_a_cause(difference)
                           ? places.try_emplace(cause_key(difference), groups.size()).first->second
                           : groups.size();
    if (place == groups.size()) {
      groups.push_back({difference});
    } else {
      groups[place].others.push_back(difference.name);
    }
  }
  return groups;
}

std::string headline_of(const Comparison& comparison) {
  if (comparison.kind == Comparison::Kind::matrix) return matrix_headline(comparison.grids.front());
  std::array<std::size_t, 3> counts{};  // worse, better and all others
  for (const auto& grid : comparison.grids) {
    for (const auto& group : grouped_differences(grid)) {
      ++counts.at(std::min<std::size_t>(static_cast<std::size_t>(group.lead.change), 2));
    }
  }
  text::Strings pieces;
  const auto add = [&](std::size_t count, const std::string& words) {
    if (count > 0) pieces.push_back(words);
  };
  const auto add_counted = [&](std::size_t count, const char* noun) {
    add(count, text::counted(count, noun));
  };
  add_counted(comparison.incomplete_reports.size(), "incomplete report");
  add_counted(comparison.lost_devices.size(), "lost device");
  add(counts[0], text::format("{} worse", counts[0]));
  add(counts[1], text::format("{} better", counts[1]));
  add_counted(comparison.new_devices.size(), "new device");
  add_counted(counts[2], pieces.empty() ? "neutral change" : "other change");
  const auto changes = pieces.empty() ? "no differences" : text::join(pieces, ", ");
  if (comparison.kind != Comparison::Kind::baseline) return "Before and after: " + changes + ".";
  return text::format("Baseline {}: {}.", comparison.fails_baseline() ? "failed" : "passed",
                      changes);
}

std::vector<Notice> notices_of(const Comparison& comparison) {
  constexpr std::size_t most_named = 8;
  std::vector<Notice> notices;
  if (!comparison.incomplete_reports.empty()) {
    notices.push_back({"incomplete", first_few(comparison.incomplete_reports, most_named), true});
  }
  const auto add = [&](const std::vector<Column>& columns, bool is_lost) {
    for (const auto& column : columns) {
      notices.push_back(
          {is_lost ? "lost" : "new",
           text::format("{} is {} {}", device_title(column.device.value_or(DeviceReport())),
                        is_lost ? "missing from" : "new in", first_few(column.reports, most_named)),
           is_lost});
    }
  };
  add(comparison.lost_devices, true);
  add(comparison.new_devices, false);
  return notices;
}

std::string column_name(const Comparison& comparison, std::size_t column) {
  if (comparison.kind != Comparison::Kind::matrix) return column == 0 ? "Before" : "After";
  return comparison.grids.front().columns.at(column).name;
}

std::string column_in_words(const Comparison& comparison, const Column& column) {
  constexpr std::size_t most_named = 4;
  const auto* without_device =
      comparison.kind == Comparison::Kind::matrix ? "no device" : "the set-up";
  return text::format("{}: {}{}", first_few(column.reports, most_named),
                      column.count > 1 ? text::format("{} × ", column.count) : "",
                      column.device ? device_title(*column.device) : without_device);
}

std::string tally_of(const Grid& grid) {
  std::map<Change, std::size_t> counts;
  for (const auto& group : grouped_differences(grid)) ++counts[group.lead.change];
  text::Strings pieces;
  for (const auto& [change, count] : counts) {
    pieces.push_back(
        text::format("{} {}", count, change == Change::other ? "changed" : name_of(change)));
  }
  return pieces.empty() ? "no differences" : text::join(pieces, ", ");
}

std::string_view title_of(Topic topic) {
  constexpr std::array titles{"Set-up", "Probes", "Facts", "Claimed properties"};
  return titles.at(static_cast<std::size_t>(topic));
}

std::string_view section_of(const Difference& difference) {
  if (difference.topic != Topic::probe) return title_of(difference.topic);
  return difference.impact() == Impact::everyday ? "Everyday faults" : "Other probes";
}

std::string_view label_of(const Grid& grid, const Difference& difference) {
  const auto& was = grid.columns.front().device;
  const auto& now = grid.columns.back().device;
  const bool is_one_driver =
      !was || !now ||
      (was->platform == now->platform && was->type == now->type &&
       text::numbers_in(was->driver_version) <= text::numbers_in(now->driver_version));
  if (difference.change == Change::better && difference.variants.front().severity && is_one_driver)
    return "fixed";
  return difference.change == Change::other ? "changed" : name_of(difference.change);
}

bool is_prominent(const Comparison& comparison, const Difference& difference) {
  // What fails a baseline is shown, and so is a new failure that it lets pass.
  if (comparison.kind == Comparison::Kind::baseline &&
      (difference.change == Change::worse ||
       (difference.change == Change::added && difference.variants.back().severity)))
    return true;
  if (difference.topic == Topic::fact)
    return !text::matches_any({"ulp_*", "*_sizes_ok"}, difference.name);
  return difference.topic == Topic::setup || is_found_by_running(difference.name) ||
         difference.impact() == Impact::everyday;
}

bool has_outcomes(const Difference& difference) {
  return std::any_of(difference.variants.begin(), difference.variants.end(),
                     [](const Variant& variant) { return variant.outcome.has_value(); });
}

std::vector<std::string_view> states_of(const Difference& difference) {
  std::vector<std::string_view> states;
  for (const auto& variant : difference.variants) {
    states.resize(std::max(states.size(), variant.columns.back() + 1));
    for (const auto column : variant.columns) states[column] = variant_state(difference, variant);
  }
  return states;
}

std::vector<Labelled> variants_in_words(const Comparison& comparison,
                                        const Difference& difference) {
  auto texts = variant_texts(difference);
  std::vector<Labelled> variants;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    variants.push_back({columns_in_words(comparison, difference.variants[i]), std::move(texts[i])});
  }
  return variants;
}

std::string difference_in_words(const Comparison& comparison, const Difference& difference) {
  if (comparison.kind == Comparison::Kind::matrix) {
    return joined_variants(variants_in_words(comparison, difference));
  }
  const auto texts = variant_texts(difference);
  const auto words = has_outcomes(difference)     ? outcome_change(difference)
                     : has_long_lists(difference) ? "now " + texts.back()
                                                  : text::join(texts, " → ");
  return difference.remark.empty() ? words : words + " (" + difference.remark + ")";
}

std::string failures_in_words(const Comparison& comparison, const Difference& difference) {
  const auto& variants = difference.variants;
  const bool some_fail = std::any_of(variants.begin(), variants.end(), [](const Variant& variant) {
    return variant.severity.has_value();
  });
  std::vector<Labelled> telling;
  for (const auto& variant : variants) {
    if (variant.detail.empty() || (some_fail && !variant.severity)) continue;
    telling.push_back({columns_in_words(comparison, variant), variant.detail});
  }
  return joined_variants(telling);
}

}  // namespace clprobe
