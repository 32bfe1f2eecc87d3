#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"
#include "render/wording.hpp"

// Phrases for comparisons that all formats for people share. None of them is escaped.
namespace clprobe {

// The worst of the differences that have one cause, and the names of the others.
struct DifferenceGroup {
  const Difference& lead;
  text::Strings others;
};

std::vector<DifferenceGroup> grouped_differences(const Grid& grid);

// The verdict of a baseline, or else how much was compared and how much differs.
std::string headline_of(const Comparison& comparison);

struct Notice {
  std::string label;
  std::string text;
  bool is_bad;
};

// Incomplete reports, and lost and new devices.
std::vector<Notice> notices_of(const Comparison& comparison);

// Its own name in a matrix, or else "Before" and "After".
std::string column_name(const Comparison& comparison, std::size_t column);
// Its reports, and then its device.
std::string column_in_words(const Comparison& comparison, const Column& column);

// "2 worse, 5 better", counted by cause.
std::string tally_of(const Grid& grid);

std::string_view title_of(Topic topic);
// The same, but with the probes that can hurt everyday code apart from the others.
std::string_view section_of(const Difference& difference);
// "worse", "better" and so on. "fixed" is said only of one driver, and never of an earlier version.
std::string_view label_of(const Grid& grid, const Difference& difference);
// Whether it is shown when not everything can be.
bool is_prominent(const Comparison& comparison, const Difference& difference);

bool has_outcomes(const Difference& difference);
// A severity, an outcome or "absent", for each column of a difference that has outcomes.
std::vector<std::string_view> states_of(const Difference& difference);

// For each variant, its columns and what they have. Of long lists, only what differs is left.
std::vector<Labelled> variants_in_words(const Comparison& comparison, const Difference& difference);

// One line: "ok → violation: the summary", or in a matrix "A B: 256 · C: 1024". A matrix that
// shows the states by itself asks for the failures alone.
std::string difference_in_words(const Comparison& comparison, const Difference& difference);
std::string failures_in_words(const Comparison& comparison, const Difference& difference);

}  // namespace clprobe
