#include "render/comparison_table.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "render/difference_wording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t label_columns = 12;
// With more, the marks would leave no room for the names.
constexpr std::size_t most_marked_columns = 16;
constexpr std::size_t most_comparison_lines = 150;

struct Extent {
  bool is_whole = false;                  // or else it has only the prominent differences
  std::size_t most_explained = SIZE_MAX;  // of each grid's failures. The others are only named
};

std::string label_cell(std::string_view label) {
  return text::padded(capitals(label), label_columns);
}

std::string mark_for(std::string_view state, const Style& style) {
  for (const auto severity : {Severity::note, Severity::hazard, Severity::violation}) {
    if (state == name_of(severity))
      return style.by_severity(severity, capitals(state.substr(0, 1)));
  }
  return style.dim(state == "ok" ? "." : state == "absent" ? "-" : state.substr(0, 1));
}

class GridTable {
 public:
  GridTable(const Comparison& comparison, const Grid& grid, Extent extent, const Style& style)
      : comparison_(comparison), grid_(grid), extent_(extent), style_(style) {}

  std::string rendered() {
    const bool is_matrix = comparison_.kind == Comparison::Kind::matrix;
    std::vector<DifferenceGroup> shown;
    std::map<Topic, std::size_t> folded;
    std::size_t failures = 0;
    for (const auto& group : grouped_differences(grid_)) {
      if (extent_.is_whole || is_prominent(comparison_, group.lead)) {
        shown.push_back(group);
        if (has_outcomes(group.lead) && ++failures > extent_.most_explained)
          only_named_.insert(&group.lead);
      } else {
        ++folded[group.lead.topic];
      }
    }
    text::Strings counts;
    for (const auto& [topic, count] : folded)
      counts.push_back(text::format("{} in {}", count, text::lower(title_of(topic))));
    text::Strings omissions;
    if (!only_named_.empty())
      omissions.push_back(
          text::format("There is no room to explain the last {}: --all does.", only_named_.size()));
    if (!counts.empty())
      omissions.push_back("--all shows lesser differences: " + text::listed(counts) + ".");
    return column_rows() + (is_matrix ? matrix_rows(shown) : change_rows(shown)) +
           (omissions.empty() ? "" : "\n" + style_.paragraph("  ", text::join(omissions, " ")));
  }

 private:
  std::string column_rows() const {
    constexpr std::size_t widest = 24;
    std::size_t width = 0;
    for (std::size_t i = 0; i < grid_.columns.size(); ++i)
      width = std::clamp(text::width(name(i)), width, widest);
    std::string rows;
    for (std::size_t i = 0; i < grid_.columns.size(); ++i) {
      rows += style_.paragraph(text::padded(name(i), width) + "  ",
                               column_in_words(comparison_, grid_.columns[i]));
    }
    return comparison_.grids.size() == 1 ? rows
                                         : rows + style_.paragraph("        ", tally_of(grid_));
  }

  std::string name(std::size_t column) const {
    return text::printable(text::shortened(column_name(comparison_, column), 60));
  }

  std::string words_below(const DifferenceGroup& group, const std::string& indent,
                          const std::string& words) const {
    return words.empty() || only_named_.contains(&group.lead) ? ""
                                                              : style_.paragraph(indent, words);
  }

  std::string others_row(const DifferenceGroup& group, const std::string& indent) const {
    constexpr std::size_t most_named = 5;
    // A failure that a baseline lets pass must not do so unseen.
    const bool is_unjudged =
        group.lead.change == Change::added && group.lead.variants.back().severity;
    if (group.others.empty()) return "";
    return style_.paragraph(
        indent,
        "Also " + first_few(group.others,
                            is_unjudged || extent_.is_whole ? group.others.size() : most_named));
  }

  // The name goes at `column`, and the words after it if they fit, or else below it.
  std::string named_rows(const DifferenceGroup& group, std::size_t column,
                         const std::string& indent) const {
    const auto words = difference_in_words(comparison_, group.lead);
    const auto title = text::printable(group.lead.name);
    const auto shown = text::printable(words);
    const bool fits = column + text::width(title) + 2 + text::width(shown) <= style_.columns;
    return style_.bold(title) +
           (fits ? "  " + shown + "\n" : "\n" + words_below(group, indent, words)) +
           others_row(group, indent);
  }

  std::string listed_rows(const DifferenceGroup& group, const std::string& indent) const {
    return indent + named_rows(group, indent.size(), indent + "    ");
  }

  std::string change_rows(const std::vector<DifferenceGroup>& groups) const {
    const std::string indent(2 + label_columns, ' ');
    std::string changes;
    std::string claims;
    for (const auto& group : groups) {
      const auto& lead = group.lead;
      if (lead.topic == Topic::claim) {
        claims += listed_rows(group, "    ");
        continue;
      }
      const auto label = label_cell(label_of(grid_, lead));
      const auto painted = lead.change == Change::worse
                               ? style_.by_severity(Severity::violation, label)
                           : lead.change == Change::better ? style_.good(label)
                                                           : label;
      changes += "  " + painted + named_rows(group, indent.size(), indent);
    }
    return (changes.empty() ? "" : "\n" + changes) +
           (claims.empty() ? "" : "\n  " + style_.bold(title_of(Topic::claim)) + "\n" + claims);
  }

  std::string marked_rows(const DifferenceGroup& group) const {
    const auto states = states_of(group.lead);
    std::string rows = "  ";
    for (const auto state : states) rows += mark_for(state, style_) + " ";
    rows += " " + style_.bold(text::printable(group.lead.name));
    if (!group.others.empty())
      rows += style_.dim(text::format("  (and {} more)", group.others.size()));
    const std::string indent(5 + 2 * states.size(), ' ');
    return rows + "\n" + words_below(group, indent, failures_in_words(comparison_, group.lead)) +
           (extent_.is_whole ? others_row(group, indent) : "");
  }

  // Each name starts above its column of marks.
  std::string marks_heading() const {
    constexpr std::string_view failed = "  . ok   V violation   H hazard   N note";
    constexpr std::string_view untried = "  s skipped   b blocked   - not run";
    const bool fits = failed.size() + 1 + untried.size() <= style_.columns;
    auto rows = style_.dim(text::format("{}{}{}", failed, fits ? " " : "\n", untried)) + "\n\n";
    std::string lines = "  ";
    for (std::size_t i = 0; i < grid_.columns.size(); ++i) {
      rows += lines + style_.bold(name(i)) + "\n";
      lines += "| ";
    }
    return rows;
  }

  std::string matrix_rows(const std::vector<DifferenceGroup>& groups) const {
    std::string rows;
    std::string_view section;
    for (const auto& group : groups) {
      const bool is_marked =
          group.lead.topic == Topic::probe && grid_.columns.size() <= most_marked_columns;
      if (section != section_of(group.lead)) {
        section = section_of(group.lead);
        rows += "\n" + style_.bold(section) + "\n" + (is_marked ? marks_heading() : "");
      }
      rows += is_marked ? marked_rows(group) : listed_rows(group, "  ");
    }
    return rows;
  }

  const Comparison& comparison_;
  const Grid& grid_;
  Extent extent_;
  const Style& style_;
  std::set<const Difference*> only_named_;
};

std::string comparison_in(Extent extent, const Comparison& comparison, const Style& style) {
  text::Strings sections;
  for (const auto& grid : comparison.grids)
    sections.push_back(GridTable(comparison, grid, extent, style).rendered());
  // The verdict comes last, where a terminal and a CI log leave the reader.
  std::string ending;
  for (const auto& notice : notices_of(comparison)) {
    ending += style.paragraph("  " + label_cell(notice.label), notice.text);
  }
  if (!ending.empty()) sections.push_back(ending);
  sections.push_back(style.paragraph("", headline_of(comparison)));
  return text::join(sections, "\n");
}

}  // namespace

std::string render_comparison_table(const Comparison& comparison, const View& view,
                                    const Style& style) {
  const auto fits = [](const std::string& table) {
    return text::lines(table).size() <= most_comparison_lines;
  };
  auto table = comparison_in({.is_whole = true}, comparison, style);
  if (view.all || fits(table)) return table;
  table = comparison_in({}, comparison, style);
  // Whoever reads why a gate has failed needs the words.
  if (comparison.kind == Comparison::Kind::baseline) return table;
  for (auto most = most_comparison_lines / 2; !fits(table) && most > 0;) {
    most = most * 3 / 4;
    table = comparison_in({.most_explained = most}, comparison, style);
  }
  return table;
}

}  // namespace clprobe
