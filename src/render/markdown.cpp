#include "render/markdown.hpp"

#include <algorithm>
#include <cctype>

#include "render/bounded_document.hpp"
#include "render/difference_wording.hpp"
#include "render/escaping.hpp"
#include "render/file_table.hpp"
#include "render/measurements.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace markdown {
namespace {

using Weight = BoundedDocument::Weight;

// GitHub takes 65,536 characters. The rest is for the words of whoever pastes this, and for line
// ends that a browser doubles.
constexpr std::size_t longest_document = 60000;
constexpr std::size_t longest_phrase = 700;
constexpr std::size_t longest_log = 1200;
constexpr std::size_t longest_block = 6000;
constexpr std::size_t most_table_columns = 12;

std::string plain(std::string_view words) {
  return escape::markdown(text::shortened(words, longest_phrase));
}

std::string code(std::string_view name) {
  const bool is_tame = !name.empty() && name.size() < longest_phrase &&
                       std::all_of(name.begin(), name.end(), [](unsigned char c) {
                         return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
                       });
  return is_tame ? text::format("`{}`", name) : plain(name);
}

// Unlike a fence, this cannot be closed by what it holds.
std::string preformatted(std::string_view lines, std::size_t longest) {
  return "<pre>\n" + escape::markup_lines(text::shortened(lines, longest)) + "\n</pre>\n\n";
}

std::string table_row(const text::Strings& cells) {
  return "| " + text::join(cells, " | ") + " |\n";
}

std::string table_head(const text::Strings& titles) {
  return table_row(titles) + table_row(text::Strings(titles.size(), "---"));
}

// Titles are our own words.
void begin_fold(BoundedDocument& document, std::string_view title, const std::string& head = "") {
  document.begin_section(text::format("<details><summary>{}</summary>\n\n{}", title, head),
                         "\n</details>\n\n");
}

void add_paragraph(BoundedDocument& document, const std::string& paragraph) {
  document.begin_section("");
  document.add(Weight::headline, paragraph + "\n");
}

std::string finding_item(Severity severity, const std::string& id, const std::string& remarks,
                         const std::string& summary) {
  return text::format("- **{}** {}{}: {}\n", name_of(severity), code(id),
                      remarks.empty() ? "" : " " + plain(remarks), plain(summary));
}

std::string evidence_item(const Result& result, const text::Strings& probes) {
  constexpr std::size_t most_named = 12;
  auto item = "#### " + code(result.id) + "\n\n";
  std::string blocks;
  for (const auto& [label, words] : evidence_of(result)) {
    if (text::contains(words, "\n")) {
      blocks += label + ":\n\n" + preformatted(words, longest_log);
    } else if (label != "Time") {
      item += text::format("- {}: {}\n", label, plain(words));
    }
  }
  if (probes.size() > 1) item += "- Probes: " + plain(first_few(probes, most_named)) + "\n";
  if (escape::is_specification_link(result.spec))
    item += "- [Specification](" + result.spec + ")\n";
  item += "\n" + blocks;
  return text::trim(result.log).empty() ? item : item + preformatted(result.log, longest_log);
}

void add_setup(BoundedDocument& document, const Report& report) {
  document.begin_section("### Set-up\n\n");
  for (const auto& result : report.setup) {
    if (!result.failed()) continue;
    document.add(result.severity == Severity::note ? Weight::note : Weight::finding,
                 finding_item(result.severity, result.id, result.subject, result.summary));
  }
  begin_fold(document, "Set-up: evidence and fixes");
  for (const auto& result : report.setup) {
    if (result.failed()) document.add(Weight::note, evidence_item(result, {}));
  }
}

void add_device(BoundedDocument& document, const DeviceReport& device) {
  constexpr std::size_t most_areas = 6;
  constexpr std::size_t most_errors = 20;
  const auto oddities = remarked_oddities(device);
  const auto add_list = [&](bool wants_notes, Weight weight) {
    for (const auto& [oddity, lead, remarks] : oddities) {
      if ((oddity.severity == Severity::note) != wants_notes) continue;
      document.add(weight, finding_item(oddity.severity, oddity.id, remarks, oddity.summary));
    }
  };
  document.begin_section("### " + plain(numbered_title(device)) + "\n\n");
  document.add(Weight::finding, tally_of(device) + "\n\n");
  add_list(false, Weight::finding);
  begin_fold(document, "Notes");
  add_list(true, Weight::note);

  begin_fold(document, "Evidence and workarounds");
  for (const auto& [oddity, lead, remarks] : oddities) {
    if (lead == nullptr) continue;
    document.add(oddity.severity == Severity::note ? Weight::background : Weight::evidence,
                 evidence_item(*lead, oddity.probes));
  }
  begin_fold(document, "Facts and time");
  auto facts = facts_in_words(device, most_errors);
  facts.push_back({"Blocked", other_blocks_of(device)});
  facts.push_back({"Probe time", time_of(device, most_areas)});
  for (const auto& [label, words] : facts) {
    if (!words.empty()) document.add(Weight::fact, text::format("- {}: {}\n", label, plain(words)));
  }
}

void add_overview(BoundedDocument& document, const Report& report) {
  add_paragraph(document,
                "## clprobe report" + (report.label.empty() ? "" : ": " + plain(report.label)));
  if (!report.complete) add_paragraph(document, text::format("**{}**", run_interrupted));
  if (report.devices.empty()) add_paragraph(document, text::format("**{}**", no_device_found));
  document.begin_section(table_head({"Device", "Result"}));
  for (const auto& device : report.devices) {
    document.add(Weight::headline, table_row({plain(numbered_title(device)), tally_of(device)}));
  }
  add_paragraph(document,
                plain(text::trim("Made by " + origin_of(report) + ". " + time_of(report))));
}

void add_findings(BoundedDocument& document, const Report& report) {
  add_setup(document, report);
  for (const auto& device : report.devices) add_device(document, device);
  if (const auto files = render_files(report, Style()); !files.empty()) {
    document.begin_section("");
    document.add(Weight::fact, preformatted(files, longest_block));
  }
}

Weight weight_of(const Difference& difference) {
  if (difference.topic == Topic::claim) return Weight::background;
  if (difference.change <= Change::better || difference.topic == Topic::setup)
    return Weight::finding;
  const bool is_serious =
      std::any_of(difference.variants.begin(), difference.variants.end(),
                  [](const Variant& variant) { return variant.severity > Severity::note; });
  return is_serious                        ? Weight::finding
         : difference.topic == Topic::fact ? Weight::fact
                                           : Weight::note;
}

std::string name_cell(const DifferenceGroup& group) {
  return code(group.lead.name) +
         (group.others.empty() ? "" : text::format(" and {} more", group.others.size()));
}

std::string state_cell(std::string_view state) {
  const bool is_serious =
      state == name_of(Severity::violation) || state == name_of(Severity::hazard);
  return is_serious ? text::format("**{}**", state)
                    : std::string(state == "absent" ? "not run" : state);
}

void add_matrix(BoundedDocument& document, const Comparison& comparison, const Grid& grid) {
  const auto groups = grouped_differences(grid);
  for (const auto topic : {Topic::setup, Topic::probe, Topic::fact, Topic::claim}) {
    const bool shows_states = topic == Topic::probe && grid.columns.size() <= most_table_columns;
    text::Strings titles{"Name"};
    for (std::size_t i = 0; shows_states && i < grid.columns.size(); ++i) {
      titles.push_back(column_name(comparison, i));
    }
    titles.emplace_back("Difference");
    if (topic <= Topic::probe) {
      document.begin_section(text::format("### {}\n\n{}", title_of(topic), table_head(titles)));
    } else {
      begin_fold(document, title_of(topic), table_head(titles));
    }
    for (const auto& group : groups) {
      if (group.lead.topic != topic) continue;
      text::Strings cells{name_cell(group)};
      if (shows_states) {
        for (const auto state : states_of(group.lead)) cells.push_back(state_cell(state));
      }
      cells.push_back(
          plain((shows_states ? failures_in_words : difference_in_words)(comparison, group.lead)));
      document.add(weight_of(group.lead), table_row(cells));
    }
  }
}

void add_changes(BoundedDocument& document, const Comparison& comparison, const Grid& grid) {
  const auto groups = grouped_differences(grid);
  const auto head = table_head({"Change", "Name", "Before → after"});
  const auto add_rows = [&](bool wants_findings) {
    for (const auto& group : groups) {
      const auto& lead = group.lead;
      if ((weight_of(lead) == Weight::finding) != wants_findings) continue;
      const std::string label(label_of(lead));
      document.add(weight_of(lead),
                   table_row({lead.change == Change::worse ? "**" + label + "**" : label,
                              name_cell(group), plain(difference_in_words(comparison, lead))}));
    }
  };
  document.begin_section(head);
  add_rows(true);
  begin_fold(document, "Other changes", head);
  add_rows(false);
}

void add_comparison(BoundedDocument& document, const Comparison& comparison) {
  constexpr std::size_t first_columns = 26;
  const bool is_matrix = comparison.kind == Comparison::Kind::matrix;
  add_paragraph(document, "## " + headline_of(comparison));
  document.begin_section("");
  for (const auto& notice : notices_of(comparison)) {
    document.add(Weight::finding, text::format("- **{}**: {}\n", notice.label, plain(notice.text)));
  }
  for (const auto& grid : comparison.grids) {
    document.begin_section(comparison.grids.size() == 1 ? "" : "### " + tally_of(grid) + "\n\n");
    for (std::size_t i = 0; i < grid.columns.size(); ++i) {
      document.add(i < first_columns ? Weight::headline : Weight::note,
                   text::format("- **{}**: {}\n", column_name(comparison, i),
                                plain(column_in_words(comparison, grid.columns[i]))));
    }
    (is_matrix ? add_matrix : add_changes)(document, comparison, grid);
  }
}

}  // namespace
}  // namespace markdown

std::string render_markdown(const Material& material) {
  BoundedDocument document;
  if (material.comparison != nullptr) markdown::add_comparison(document, *material.comparison);
  if (material.report != nullptr) {
    markdown::add_overview(document, *material.report);
    markdown::add_findings(document, *material.report);
  }
  auto [content, left_out] = document.within(markdown::longest_document);
  if (left_out == 0) return content;
  return content + text::format(
                       "*To fit into an issue, this leaves out {}. The JSON and HTML "
                       "formats have everything.*\n",
                       text::counted(left_out, "lesser item"));
}

}  // namespace clprobe
