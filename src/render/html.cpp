#include "render/html.hpp"

#include <algorithm>
#include <optional>

#include "assets.hpp"
#include "render/answers.hpp"
#include "render/cures.hpp"
#include "render/difference_wording.hpp"
#include "render/escaping.hpp"
#include "render/measurements.hpp"
#include "render/probe_rows.hpp"
#include "render/program_summary.hpp"
#include "render/size_picture.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace html {
namespace {

// Tags, classes and states are always our own words. All else passes through here.
std::string element(std::string_view tag, std::string_view words, std::string_view kind = "") {
  return text::format("<{0}{1}>{2}</{0}>", tag,
                      kind.empty() ? "" : text::format(" class=\"{}\"", kind),
                      escape::markup_lines(words));
}

std::string badge(std::string_view state) {
  return element("span", state, text::format("cell {}", state));
}

std::string definitions(const std::vector<Labelled>& items) {
  std::string list;
  for (const auto& [label, words] : items) {
    if (!words.empty()) list += element("dt", label) + element("dd", words);
  }
  return list.empty() ? "" : "<dl>" + list + "</dl>";
}

std::string fold(const std::string& summary, const std::string& content, std::string_view kind,
                 bool is_open = false) {
  return text::format("<details class=\"{}\"{}><summary>{}</summary><div>{}</div></details>\n",
                      kind, is_open ? " open" : "", summary, content);
}

std::string evidence(const Result& result) {
  auto content = definitions(evidence_of(result));
  if (escape::is_specification_link(result.spec)) {
    content += R"(<p><a rel="noreferrer" href=")" + result.spec + "\">Specification</a></p>";
  }
  return text::trim(result.log).empty() ? content : content + element("pre", result.log);
}

std::string headline(const std::string& id, const std::string& remarks,
                     const std::string& summary) {
  return element("code", id) + " " + element("span", remarks, "quiet") + " " +
         element("span", summary);
}

// What can hurt has a badge in colour, and shows its workaround without a click.
std::string finding(const Finding& one, const CureGroup& group, bool is_open) {
  const auto& oddity = one.oddity;
  auto content = one.lead != nullptr ? evidence(*one.lead) : "";
  content += definitions({{"Severity", std::string(name_of(oddity.severity))},
                          {"Same cause", text::join(one.members(), ", ")},
                          {"Elsewhere", one.history}});
  auto summary =
      headline(oddity.id, group.remarks_on(one, false), text::join(one.description(true), " "));
  if (!one.places.empty()) summary += element("span", one.places, "aside");
  if (oddity.can_hurt()) {
    auto sentences = one.background();
    for (const auto& [label, words] : group.advice_for(one))
      sentences.push_back(text::format("{}: {}", label, words));
    for (const auto& sentence : sentences) summary += element("span", sentence, "aside");
  }
  const auto colour = oddity.can_hurt() ? name_of(oddity.severity) : "skipped";
  return fold(
      element("span", one.kind, text::format("cell {}", colour)) + "<span>" + summary + "</span>",
      content, "finding", is_open);
}

std::string properties(std::string_view title, const Fields& fields) {
  std::vector<Labelled> items;
  for (const auto& [name, value] : fields) items.push_back({name, value_in_words(value)});
  return items.empty() ? "" : fold(std::string(title), definitions(items), "more");
}

std::string setup_section(const Report& report) {
  std::string findings;
  for (const auto& result : report.setup) {
    if (result.failed())
      findings += fold(badge(name_of(result.severity)) + "<span>" +
                           headline(result.id, result.subject, result.summary) + "</span>",
                       evidence(result), "finding");
  }
  return findings.empty() ? "" : "<h2>Set-up</h2>\n" + findings;
}

std::string device_section(const Report& report, const DeviceReport& device, const View& view) {
  const auto [everyday, lesser] = digest_of(device, view);
  const auto rows = [&](const std::vector<Finding>& findings) {
    std::string all;
    for (const auto& one : findings) all += finding(one, {}, view.all);
    return all;
  };
  std::string faults;
  for (const auto& group : grouped_by_cure(everyday)) {
    const auto& [label, cure] = group.heading;
    if (!label.empty()) faults += element("h3", cure.empty() ? label : label + ": " + cure) + "\n";
    for (const auto* one : group.findings) faults += finding(*one, group, view.all);
  }
  const auto [verdict, reason] = verdict_in_words(report, device);
  auto section = element("h2", numbered_title(device)) +
                 text::format("<p class=\"verdict {}\">{}: {}</p>\n",
                              name_of(device.verdict.value_or(Fitness::unknown)),
                              element("b", verdict), reason) +
                 (was_watched(device) ? element("p", end_of_program(report)) : "") + faults +
                 definitions(answers_for(report, device));
  for (const auto& [title, findings] : lesser)
    section +=
        fold(text::format("{} ({})", title, findings.size()), rows(findings), "more", view.all);
  auto facts = facts_in_words(device, device.facts.size());
  facts.push_back({"Blocked", other_blocks_of(device)});
  facts.push_back({"Probe time", time_of(device, device.results.size())});
  return section + fold("Facts and time", definitions(facts), "more", view.all) +
         properties(title_of(Topic::claim), device.info) + element("p", tally_of(device), "quiet");
}

// Probes down and devices across. A row opens on a click.
class Board {
 public:
  explicit Board(const std::vector<Labelled>& columns) : column_count_(columns.size()) {
    for (const auto& [name, title] : columns) {
      head_ += text::format(R"(<span class="cell" title="{}">{}</span>)", escape::markup(title),
                            escape::markup(name));
    }
  }

  void add(std::string_view group, std::string_view name, const std::string& cells,
           std::string_view remark, const std::string& content) {
    if (group_ != group) {
      rows_ += (group_ ? "</section><section>" : "<section>") + element("h3", group) + "\n";
      group_ = group;
    }
    rows_ +=
        fold(element("code", name) + cells + element("span", remark, "remark"), content, "row");
  }

  std::string html() const {
    if (!group_) return "";
    return text::format(
        "<div class=\"board{}\">{}<div class=\"head\"><code></code>{}</div>\n{}</section></div>\n",
        column_count_ > 8 ? " crowded" : "", assets::page_filters.content, head_, rows_);
  }

 private:
  std::size_t column_count_;
  std::optional<std::string> group_;
  std::string head_;
  std::string rows_;
};

std::string probe_board(const Report& report, const View& view) {
  std::vector<Labelled> columns;
  for (const auto& device : report.devices)
    columns.push_back({text::format("[{}]", device.number), device_title(device)});
  Board board(columns);
  for (const auto& [id, results] : probe_rows(report)) {
    const auto is_hidden = [&](const Result* result) {
      return result != nullptr && result->failed() && impact_of(*result) < view.least_impact;
    };
    if (std::all_of(results.begin(), results.end(), is_hidden)) continue;
    std::string cells;
    std::string content;
    const Result* worst = nullptr;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto* result = results[i];
      cells += badge(result != nullptr ? state_of(*result) : "absent");
      if (result == nullptr) continue;
      if (result->failed() && (worst == nullptr || result->severity > worst->severity))
        worst = result;
      content += element("h4", text::format("{} {}", columns[i].label,
                                            result->failed() ? failure_in_words(*result)
                                                             : std::string(state_of(*result)))) +
                 evidence(*result);
    }
    board.add(area_of(id), id, cells, worst != nullptr ? failure_in_words(*worst) : "", content);
  }
  const auto grid = board.html();
  return grid.empty() ? ""
                      : "<h2 id=\"probes\">Probes</h2>\n" +
                            (columns.size() > 1 ? definitions(columns) : "") + grid;
}

std::string overview(const Report& report) {
  std::vector<Labelled> tallies;
  for (const auto& device : report.devices)
    tallies.push_back({numbered_title(device), verdict_in_words(report, device).label + ": " +
                                                   verdict_in_words(report, device).text});
  return definitions(tallies) + "<p><a href=\"#probes\">All probes, side by side</a></p>\n";
}

std::string report_page(const Report& report, const View& view) {
  auto page =
      element("h1", report.label.empty() ? "clprobe report" : "clprobe report: " + report.label) +
      element("p", origin_of(report) + ". " + time_of(report), "quiet") + "\n";
  if (const auto words = circumstances_of_program(report); !words.empty())
    page += element("p", words, "quiet") + "\n";
  if (!report.complete) page += element("p", run_interrupted, "alert");
  if (report.devices.empty()) page += element("p", no_device_found, "alert");
  if (report.devices.size() > 1) page += overview(report);
  if (does_setup_lead(report)) page += setup_section(report);
  std::vector<PicturedDevice> pictured;
  for (const auto& device : report.devices) {
    page += device_section(report, device, view);
    pictured.push_back({numbered_title(device), device});
  }
  if (!does_setup_lead(report)) page += setup_section(report);
  return page + size_picture(pictured) + probe_board(report, view) +
         properties("The machine", report.host);
}

// Columns with the same value have the same tint.
std::string value_cells(const Difference& difference, const std::vector<Labelled>& variants,
                        std::size_t columns) {
  constexpr std::size_t tints = 4;
  constexpr std::size_t longest = 24;
  text::Strings cells(columns);
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const auto& variant = difference.variants[i];
    const auto cell =
        variant.value ? element("span", text::printable(text::shortened(variants[i].text, longest)),
                                text::format("cell tint{}", i % tints))
                      : badge("absent");
    for (const auto column : variant.columns) cells[column] = cell;
  }
  return text::join(cells, "");
}

std::string grid_section(const Comparison& comparison, const Grid& grid) {
  const bool is_matrix = comparison.kind == Comparison::Kind::matrix;
  std::vector<Labelled> columns;
  std::vector<PicturedDevice> pictured;
  for (const auto& column : grid.columns) {
    columns.push_back(
        {column_name(comparison, columns.size()), column_in_words(comparison, column)});
    if (column.device)
      pictured.push_back({columns.back().label + " · " + columns.back().text, *column.device});
  }
  Board board(columns);
  for (const auto& [lead, others] : grouped_differences(grid)) {
    auto variants = variants_in_words(comparison, lead);
    std::string cells;
    if (has_outcomes(lead)) {
      for (const auto state : states_of(lead)) cells += badge(state);
    } else {
      cells = value_cells(lead, variants, columns.size());
    }
    variants.push_back({"Remark", lead.remark});
    variants.push_back({"Also", text::join(others, ", ")});
    const auto remark = is_matrix && has_outcomes(lead) ? failures_in_words(comparison, lead)
                                                        : difference_in_words(comparison, lead);
    board.add(is_matrix || lead.topic == Topic::claim ? section_of(lead)
              : lead.change == Change::other          ? "changed"
                                                      : name_of(lead.change),
              lead.name + (others.empty() ? "" : text::format(" +{}", others.size())), cells,
              remark, definitions(variants));
  }
  return (comparison.grids.size() == 1 ? "" : element("h2", tally_of(grid))) +
         definitions(columns) + board.html() + size_picture(pictured);
}

std::string comparison_page(const Comparison& comparison) {
  auto page = element("h1", headline_of(comparison)) + "\n";
  if (!comparison.tool.empty()) page += element("p", tool_in_words(comparison.tool), "quiet");
  for (const auto& [label, words, is_bad] : notices_of(comparison)) {
    page += element("p", label + ": " + words, is_bad ? "alert" : "");
  }
  for (const auto& grid : comparison.grids) page += grid_section(comparison, grid);
  return page;
}

}  // namespace
}  // namespace html

std::string render_html(const Material& material) {
  std::string body;
  if (material.comparison != nullptr) body += html::comparison_page(*material.comparison);
  if (material.report != nullptr) body += html::report_page(*material.report, material.view);
  return text::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>clprobe {}</title>
<style>
{}</style>
</head>
<body>
{}<script>
{}</script>
</body>
</html>
)",
                      material.report != nullptr ? "report" : "comparison",
                      assets::page_style.content, body, assets::page_script.content);
}

}  // namespace clprobe
