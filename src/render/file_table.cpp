#include "render/file_table.hpp"

#include <algorithm>
#include <map>

#include "render/escaping.hpp"
#include "render/probe_rows.hpp"
#include "render/wording.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

using Cells = std::vector<text::Strings>;

std::string tag_of(const DeviceReport& device) { return text::format("[{}]", device.number); }

std::string aligned_cells(const Cells& rows, const std::string& indent) {
  constexpr std::size_t widest = 48;
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::clamp(text::width(row[i]), widths[i], widest);
    }
  }
  std::string lines;
  for (const auto& row : rows) {
    lines += indent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      lines += i + 1 == row.size() ? row[i] + "\n" : text::padded(row[i], widths[i]) + "  ";
    }
  }
  return lines;
}

std::string file_outcomes(const Report& report, const std::vector<ProbeRow>& probes) {
  constexpr std::size_t most_listed = 40;
  Cells rows{{""}};
  for (const auto& device : report.devices) rows.front().push_back(tag_of(device));
  for (const auto& [id, results] : probes) {
    text::Strings row{text::printable(id)};
    for (const auto* result : results) {
      row.emplace_back(result == nullptr       ? "-"
                       : result->is_only_built ? only_built
                                               : state_of(*result));
    }
    const bool is_all_ok = std::all_of(results.begin(), results.end(), [](const Result* result) {
      return result != nullptr && result->outcome == Outcome::ok;
    });
    if (probes.size() <= most_listed || !is_all_ok) rows.push_back(std::move(row));
  }
  const auto unlisted = probes.size() + 1 - rows.size();
  return (rows.size() > 1 ? aligned_cells(rows, "  ") : "") +
         (unlisted > 0 ? text::format("  {} are ok on every device.\n", unlisted) : "");
}

// A plain kernel file observes one line for each kernel: "name: a limit, another limit".
std::string kernel_limits(const Report& report, const ProbeRow& probe) {
  std::map<std::string, Cells> kernels;
  for (std::size_t i = 0; i < probe.results.size(); ++i) {
    const auto* result = probe.results[i];
    if (result == nullptr || result->outcome != Outcome::ok) continue;
    for (const auto& line : escape::log_lines(result->observed)) {
      const auto colon = line.find(": ");
      const bool has_name = colon != std::string::npos;
      auto& row = kernels[has_name ? line.substr(0, colon) : ""].emplace_back();
      row.push_back(tag_of(report.devices[i]));
      for (const auto limit :
           text::split(std::string_view(line).substr(has_name ? colon + 1 : 0), ',')) {
        row.emplace_back(text::trim(limit));
      }
    }
  }
  std::string lines;
  for (const auto& [name, rows] : kernels) {
    lines += (name.empty() ? "" : "    kernel " + name + "\n") + aligned_cells(rows, "      ");
  }
  return lines;
}

std::string path_line(const ProbeRow& probe) {
  for (const auto* result : probe.results) {
    if (result != nullptr && !result->file.empty())
      return "    file " + text::printable(result->file) + "\n";
  }
  return "";
}

// Logs are not wrapped, as compilers point at a column from the line below.
std::string build_logs(const Report& report, const ProbeRow& probe, const View& view,
                       const Style& style) {
  constexpr std::size_t most_lines = 20;
  std::string shown;
  for (std::size_t i = 0; i < probe.results.size(); ++i) {
    const auto* result = probe.results[i];
    if (result == nullptr || text::trim(result->log).empty()) continue;
    auto lines = escape::log_lines(
        style.is_terminal && !result->quoted_source.empty() ? result->quoted_source : result->log);
    if (const auto count = lines.size(); count > most_lines && !view.all) {
      lines.resize(most_lines);
      lines.back() = text::format("[--all shows {} more lines]", count + 1 - most_lines);
    }
    shown += "    log of " + tag_of(report.devices[i]) + "\n";
    for (const auto& line : lines) shown += line.empty() ? "\n" : "      " + line + "\n";
  }
  return shown;
}

// Failures are among the device's oddities, one for each cause.
std::string summary_of_files(const DeviceReport& device, const Style& style) {
  constexpr std::size_t most_warnings = 3;
  std::map<std::string, std::size_t> counts;
  std::map<std::string, text::Strings> places_by_warning;
  for (const auto& result : device.results) {
    if (area_of(result.id) != "file") continue;
    const bool is_build = result.is_build_of_file;
    const bool is_ok = result.outcome == Outcome::ok;
    const auto state = !result.failed()                    ? name_of(result.outcome)
                       : result.severity == Severity::note ? "with a note"
                                                           : "failed";
    const auto built = result.is_only_built ? only_built : "with tests, built";
    ++counts[text::format("{} {}", is_build ? "files" : "checks",
                          is_build && is_ok ? built : state)];
    if (const auto warning = text::first_warning(result.log); is_build && is_ok && !warning.empty())
      places_by_warning[text::signature(warning)].push_back(text::position_in(warning));
  }
  text::Strings phrases;
  for (auto count = counts.rbegin(); count != counts.rend(); ++count)
    phrases.push_back(text::format("{}: {}", count->first, count->second));
  auto lines = style.paragraph("  " + tag_of(device) + " ", text::join(phrases, "; "));
  std::size_t shown = 0;
  for (const auto& [warning, places] : places_by_warning) {
    if (++shown <= most_warnings)
      lines += style.paragraph("      ", text::format("{} ({})", warning, first_few(places, 1)));
  }
  return lines;
}

}  // namespace

std::string render_files(const Report& report, const View& view, const Style& style) {
  auto probes = probe_rows(report);
  std::erase_if(probes, [](const ProbeRow& probe) { return area_of(probe.id) != "file"; });
  if (probes.empty()) return "";
  constexpr std::ptrdiff_t most_files_in_full = 5;
  auto section = style.bold("Files") + "\n\n";
  const auto is_file = [](const ProbeRow& probe) {
    return std::any_of(probe.results.begin(), probe.results.end(), [](const Result* result) {
      return result != nullptr && result->is_build_of_file;
    });
  };
  if (!view.all && std::count_if(probes.begin(), probes.end(), is_file) > most_files_in_full) {
    for (const auto& device : report.devices) section += summary_of_files(device, style);
    return section +
           style.paragraph("  ", "--all lists each file, with its kernels' limits and its log.");
  }
  section += file_outcomes(report, probes);
  for (const auto& probe : probes) {
    const auto path = view.all && is_file(probe) ? path_line(probe) : "";
    const auto details =
        path + kernel_limits(report, probe) + build_logs(report, probe, view, style);
    if (!details.empty())
      section += "\n  " + style.bold(text::printable(probe.id)) + "\n" + details;
  }
  return section;
}

}  // namespace clprobe
