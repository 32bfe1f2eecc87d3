#include "render/markdown.hpp"

#include <algorithm>
#include <cctype>

#include "render/answers.hpp"
#include "render/bounded_document.hpp"
#include "render/cures.hpp"
#include "render/difference_wording.hpp"
#include "render/escaping.hpp"
#include "render/file_table.hpp"
#include "render/measurements.hpp"
#include "render/program_summary.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace markdown {
namespace {

using Weight = BoundedDocument::Weight;

// GitHub takes 65,536 characters. The rest is for the words of whoever pastes this, and for line
// ends that a browser doubles.
constexpr std::size_t longest_document = 60000;
constexpr std::size_t longest_log = 1200;
constexpr std::size_t longest_block = 6000;
constexpr std::size_t most_table_columns = 12;

std::string plain(std::string_view words) { return escape::markdown(words); }

std::string code(std::string_view name) {
  const bool is_tame = !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char c) {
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

std::string finding_item(std::string_view kind, const std::string& id, const std::string& remarks,
                         const std::string& summary) {
  return text::format("- **{}** {}{}: {}\n", kind, code(id),
                      remarks.empty() ? "" : " (" + plain(remarks) + ")", plain(summary));
}

std::string finding_item(const Finding& finding, const CureGroup& group, const View& view) {
  const auto& oddity = finding.oddity;
  auto item = finding_item(finding.kind, oddity.id, group.remarks_on(finding, false),
                           text::join(finding.description(true), " "));
  if (!view.all && !oddity.can_hurt() && finding.places.empty()) return item;
  auto sentences = finding.background();
  sentences.insert(sentences.begin(), finding.places);
  for (const auto& [label, words] : group.advice_for(finding))
    sentences.push_back(text::format("{}: {}", label, words));
  if (view.all) sentences.push_back(finding.history);
  std::erase(sentences, "");
  for (const auto& sentence : sentences) item += "  - " + plain(sentence) + "\n";
  text::Strings members;
  for (const auto& id : finding.members()) members.push_back(code(id));
  return members.empty() ? item : item + "  - Same cause: " + text::join(members, ", ") + "\n";
}

std::string evidence_item(const Result& result) {
  auto item = "#### " + code(result.id) + "\n\n";
  std::string blocks;
  for (const auto& [label, words] : evidence_of(result)) {
    if (text::contains(words, "\n")) {
      blocks += label + ":\n\n" + preformatted(words, longest_log);
    } else if (label != "Time") {
      item += text::format("- {}: {}\n", label, plain(words));
    }
  }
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
                 finding_item(name_of(result.severity), result.id, result.subject, result.summary));
  }
  begin_fold(document, "Set-up: evidence and fixes");
  for (const auto& result : report.setup) {
    if (result.failed()) document.add(Weight::note, evidence_item(result));
  }
}

void add_device(BoundedDocument& document, const Report& report, const DeviceReport& device,
                const View& view) {
  constexpr std::size_t most_areas = 6;
  constexpr std::size_t most_errors = 20;
  const auto [everyday, lesser] = digest_of(device, view);
  const auto [verdict, reason] = verdict_in_words(report, device);
  document.begin_section("### " + plain(numbered_title(device)) + "\n\n");
  document.add(Weight::finding, text::format("**{}**: {}\n\n", verdict, reason));
  if (was_watched(device)) document.add(Weight::finding, plain(end_of_program(report)) + "\n\n");
  for (const auto& group : grouped_by_cure(everyday)) {
    const auto& [label, cure] = group.heading;
    document.begin_section(label.empty() ? "" : text::format("**{}**: {}\n\n", label, plain(cure)));
    for (const auto* finding : group.findings)
      document.add(Weight::finding, finding_item(*finding, group, view));
  }
  document.begin_section(table_head({"Topic", "Answer"}));
  for (const auto& [topic, answer] : answers_for(report, device))
    document.add(Weight::finding, table_row({topic, plain(answer)}));
  for (const auto& [title, findings] : lesser) {
    begin_fold(document, text::format("{} ({})", title, findings.size()));
    for (const auto& finding : findings)
      document.add(Weight::note, finding_item(finding, {}, view));
  }

  begin_fold(document, "Evidence");
  const auto add_evidence = [&](const std::vector<Finding>& findings) {
    for (const auto& finding : findings) {
      if (finding.lead != nullptr) document.add(Weight::evidence, evidence_item(*finding.lead));
    }
  };
  add_evidence(everyday);
  for (const auto& group : lesser) {
    if (view.all) add_evidence(group.findings);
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
  document.begin_section(table_head({"Device", "Verdict", "Probes"}));
  for (const auto& device : report.devices) {
    document.add(Weight::headline,
                 table_row({plain(numbered_title(device)), verdict_in_words(report, device).label,
                            tally_of(device)}));
  }
  add_paragraph(document,
                plain(text::trim("Made by " + origin_of(report) + ". " + time_of(report))));
  if (const auto words = circumstances_of_program(report); !words.empty())
    add_paragraph(document, plain(words));
}

void add_findings(BoundedDocument& document, const Report& report, const View& view) {
  add_setup(document, report);
  for (const auto& device : report.devices) add_device(document, report, device, view);
  if (const auto files = render_files(report, view, Style()); !files.empty()) {
    document.begin_section("");
    document.add(Weight::fact, preformatted(files, longest_block));
  }
}

Weight weight_of(const Comparison& comparison, const Difference& difference) {
  if (is_prominent(comparison, difference)) return Weight::finding;
  return difference.topic == Topic::claim ? Weight::background : Weight::note;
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
  std::string_view section;
  for (const auto& group : grouped_differences(grid)) {
    const auto& lead = group.lead;
    const bool shows_states =
        lead.topic == Topic::probe && grid.columns.size() <= most_table_columns;
    if (section != section_of(lead)) {
      section = section_of(lead);
      text::Strings titles{"Name"};
      for (std::size_t i = 0; shows_states && i < grid.columns.size(); ++i)
        titles.push_back(plain(column_name(comparison, i)));
      titles.emplace_back("Difference");
      if (is_prominent(comparison, lead) && lead.topic != Topic::fact) {
        document.begin_section(text::format("### {}\n\n{}", section, table_head(titles)));
      } else {
        begin_fold(document, section, table_head(titles));
      }
    }
    text::Strings cells{name_cell(group)};
    if (shows_states) {
      for (const auto state : states_of(lead)) cells.push_back(state_cell(state));
    }
    cells.push_back(
        plain((shows_states ? failures_in_words : difference_in_words)(comparison, lead)));
    document.add(weight_of(comparison, lead), table_row(cells));
  }
}

void add_changes(BoundedDocument& document, const Comparison& comparison, const Grid& grid) {
  const auto groups = grouped_differences(grid);
  const auto head = table_head({"Change", "Name", "Before → after"});
  const auto add_rows = [&](bool wants_findings) {
    for (const auto& group : groups) {
      const auto& lead = group.lead;
      if (is_prominent(comparison, lead) != wants_findings) continue;
      const std::string label(label_of(grid, lead));
      document.add(weight_of(comparison, lead),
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
  if (!comparison.tool.empty())
    add_paragraph(document, plain("Compared by " + tool_in_words(comparison.tool) + "."));
  document.begin_section("");
  for (const auto& notice : notices_of(comparison)) {
    document.add(Weight::finding, text::format("- **{}**: {}\n", notice.label, plain(notice.text)));
  }
  for (const auto& grid : comparison.grids) {
    document.begin_section(comparison.grids.size() == 1 ? "" : "### " + tally_of(grid) + "\n\n");
    for (std::size_t i = 0; i < grid.columns.size(); ++i) {
      document.add(i < first_columns ? Weight::headline : Weight::note,
                   text::format("- **{}**: {}\n", plain(column_name(comparison, i)),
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
    markdown::add_findings(document, *material.report, material.view);
  }
  auto [content, left_out] =
      document.within(material.view.all ? SIZE_MAX : markdown::longest_document);
  if (left_out == 0) return content;
  return content +
         text::format("*To fit into an issue, this leaves out {}. --all shows everything.*\n",
                      text::counted(left_out, "lesser item"));
}

}  // namespace clprobe
