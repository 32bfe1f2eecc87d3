#include "render/comparison_table.hpp"

#include <algorithm>
#include <optional>

#include "render/difference_wording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t label_columns = 12;
// With more, the marks would leave no room for the names.
constexpr std::size_t most_marked_columns = 16;

std::string label_cell(std::string_view label) {
  return text::padded(capitals(label), label_columns);
}

std::string others_row(const DifferenceGroup& group, const std::string& indent,
                       const Style& style) {
  constexpr std::size_t most_named = 5;
  // A failure that a baseline lets pass must not do so unseen.
  const bool is_unjudged =
      group.lead.change == Change::added && group.lead.variants.back().severity;
  if (group.others.empty()) return "";
  return style.paragraph(
      indent, "Also " + first_few(group.others, is_unjudged ? group.others.size() : most_named));
}

std::string column_rows(const Comparison& comparison, const Grid& grid, const Style& style) {
  const auto width = column_name(comparison, 0).size() + (grid.columns.size() > 26 ? 4 : 2);
  std::string rows;
  for (std::size_t i = 0; i < grid.columns.size(); ++i) {
    rows += style.paragraph(text::padded(column_name(comparison, i), width),
                            column_in_words(comparison, grid.columns[i]));
  }
  return rows;
}

// The name goes at `column`, and the words after it if they fit, or else below it.
std::string named_rows(const Comparison& comparison, const DifferenceGroup& group,
                       std::size_t column, const std::string& indent, const Style& style) {
  const auto words = difference_in_words(comparison, group.lead);
  const auto name = text::printable(group.lead.name);
  const auto shown = text::printable(words);
  const bool fits = column + text::width(name) + 2 + text::width(shown) <= style.columns;
  return style.bold(name) + (fits ? "  " + shown + "\n" : "\n" + style.paragraph(indent, words)) +
         others_row(group, indent, style);
}

std::string listed_rows(const Comparison& comparison, const DifferenceGroup& group,
                        const std::string& indent, const Style& style) {
  return indent + named_rows(comparison, group, indent.size(), indent + "    ", style);
}

std::string change_rows(const Comparison& comparison, const DifferenceGroup& group,
                        const Style& style) {
  const std::string indent(2 + label_columns, ' ');
  const auto& lead = group.lead;
  if (lead.topic == Topic::claim) return listed_rows(comparison, group, "    ", style);
  const auto label = label_cell(label_of(lead));
  const auto painted = lead.change == Change::worse ? style.by_severity(Severity::violation, label)
                       : lead.change == Change::better ? style.good(label)
                                                       : label;
  return "  " + painted + named_rows(comparison, group, indent.size(), indent, style);
}

std::string before_and_after_section(const Comparison& comparison, const Grid& grid,
                                     const Style& style) {
  std::string changes;
  std::string claims;
  for (const auto& group : grouped_differences(grid)) {
    (group.lead.topic == Topic::claim ? claims : changes) += change_rows(comparison, group, style);
  }
  auto section = column_rows(comparison, grid, style);
  if (comparison.grids.size() > 1) section += style.paragraph("        ", tally_of(grid));
  if (!changes.empty()) section += "\n" + changes;
  if (!claims.empty()) section += "\n  " + style.bold(title_of(Topic::claim)) + "\n" + claims;
  return section;
}

std::string mark_for(std::string_view state, const Style& style) {
  for (const auto severity : {Severity::note, Severity::hazard, Severity::violation}) {
    if (state == name_of(severity))
      return style.by_severity(severity, capitals(state.substr(0, 1)));
  }
  return style.dim(state == "ok" ? "." : state == "absent" ? "-" : state.substr(0, 1));
}

std::string marked_rows(const Comparison& comparison, const DifferenceGroup& group,
                        const Style& style) {
  const auto states = states_of(group.lead);
  std::string rows = "  ";
  for (const auto state : states) rows += mark_for(state, style) + " ";
  rows += " " + style.bold(text::printable(group.lead.name));
  if (!group.others.empty())
    rows += style.dim(text::format("  (and {} more)", group.others.size()));
  const auto failures = failures_in_words(comparison, group.lead);
  return rows + "\n" +
         (failures.empty() ? ""
                           : style.paragraph(std::string(5 + 2 * states.size(), ' '), failures));
}

std::string marks_heading(const Comparison& comparison, const Grid& grid, const Style& style) {
  std::string names = " ";
  for (std::size_t i = 0; i < grid.columns.size(); ++i) names += " " + column_name(comparison, i);
  return style.dim("  . ok   V violation   H hazard   N note   s skipped   b blocked   - not run") +
         "\n\n" + style.bold(names) + "\n";
}

std::string matrix_section(const Comparison& comparison, const Grid& grid, const Style& style) {
  auto section = column_rows(comparison, grid, style);
  std::optional<Topic> topic;
  for (const auto& group : grouped_differences(grid)) {
    const auto& lead = group.lead;
    const bool is_marked = lead.topic == Topic::probe && grid.columns.size() <= most_marked_columns;
    if (topic != lead.topic) {
      topic = lead.topic;
      section += "\n" + style.bold(title_of(lead.topic)) + "\n";
      if (is_marked) section += marks_heading(comparison, grid, style);
    }
    section += is_marked ? marked_rows(comparison, group, style)
                         : listed_rows(comparison, group, "  ", style);
  }
  return section;
}

}  // namespace

std::string render_comparison_table(const Comparison& comparison, const Style& style) {
  const bool is_matrix = comparison.kind == Comparison::Kind::matrix;
  text::Strings sections;
  for (const auto& grid : comparison.grids) {
    sections.push_back(
        (is_matrix ? matrix_section : before_and_after_section)(comparison, grid, style));
  }
  // The verdict comes last, where a terminal and a CI log leave the reader.
  std::string ending;
  for (const auto& notice : notices_of(comparison)) {
    ending += style.paragraph("  " + label_cell(notice.label), notice.text);
  }
  if (!ending.empty()) sections.push_back(ending);
  sections.push_back(style.paragraph("", headline_of(comparison)));
  return text::join(sections, "\n");
}

}  // namespace clprobe
