#include "render/table.hpp"

#include <algorithm>

#include "render/file_table.hpp"
#include "render/measurements.hpp"
#include "render/wording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t severity_columns = 11;
constexpr std::size_t longest_summary = 300;  // an assertion in a C++ template can fill a screen
const std::string under_id(2 + severity_columns, ' ');

std::string heading(Severity severity, const std::string& id, const std::string& remark,
                    const Style& style) {
  const auto line =
      "  " + style.by_severity(severity, text::padded(capitals(severity), severity_columns)) +
      style.bold(text::printable(id));
  if (remark.empty()) return line + "\n";
  const auto shown = text::printable(remark);
  const bool fits = under_id.size() + text::width(id) + 2 + text::width(shown) <= style.columns;
  return line + (fits ? "  " + style.dim(shown) + "\n" : "\n" + style.paragraph(under_id, remark));
}

std::string labelled_row(const std::string& label, const std::string& words, const Style& style) {
  return words.empty() ? "" : style.paragraph("  " + text::padded(label, severity_columns), words);
}

// Only the first line is wrapped. The others are commands, which must survive being pasted.
std::string advice_rows(const std::string& label, const std::string& advice, const Style& style) {
  std::string rows;
  for (const auto line : text::lines(advice)) {
    rows += rows.empty() ? style.paragraph(under_id, label + std::string(line))
                         : under_id + text::printable(line) + "\n";
  }
  return rows;
}

// "The driver crashed in clBuildProgram" leaves the reader to guess what it was asked to do.
bool names_no_case(const Result& failure) {
  return failure.outcome != Outcome::odd && failure.summary.starts_with(failure.observed);
}

// Many notes are only named, so that they do not drown what is worse.
std::string oddity_rows(const DeviceReport& device, const Style& style) {
  constexpr std::ptrdiff_t most_notes_in_full = 5;
  const auto is_note = [](const Oddity& oddity) { return oddity.severity == Severity::note; };
  const bool names_notes =
      std::count_if(device.oddities.begin(), device.oddities.end(), is_note) > most_notes_in_full;
  std::string rows;
  text::Strings notes;
  for (const auto& [oddity, lead, remarks] : remarked_oddities(device)) {
    if (names_notes && is_note(oddity)) {
      notes.push_back(oddity.id);
      continue;
    }
    rows += heading(oddity.severity, oddity.id, remarks, style) +
            style.paragraph(under_id, text::shortened(oddity.summary, longest_summary));
    if (lead != nullptr && names_no_case(*lead) && !lead->purpose.empty()) {
      rows += style.paragraph(under_id, "The probe checks that " + lead->purpose + ".");
    }
    if (!is_note(oddity)) rows += advice_rows("Workaround: ", oddity.advice, style);
  }
  if (notes.empty()) return rows;
  return rows + labelled_row("NOTES",
                             text::join(notes, ", ") + " (--format markdown or html explains them)",
                             style);
}

std::string measurement_rows(const DeviceReport& device, const Style& style) {
  constexpr std::size_t most_areas = 3;
  constexpr std::size_t most_errors = 4;
  std::string rows;
  for (const auto& [label, words] : facts_in_words(device, most_errors))
    rows += labelled_row(label, words, style);
  rows += labelled_row("Blocked", other_blocks_of(device), style);
  return rows + labelled_row("Probe time", time_of(device, most_areas), style);
}

std::string device_section(const DeviceReport& device, const Style& style) {
  const auto title = style.paragraph(text::format("[{}] ", device.number), device_title(device));
  auto section = style.bold(title.substr(0, title.size() - 1)) + "\n" +
                 style.paragraph("    ", tally_of(device));
  for (const auto& rows : {oddity_rows(device, style), measurement_rows(device, style)}) {
    if (!rows.empty()) section += "\n" + rows;
  }
  return section;
}

// `explain` does not know users' files.
bool has_an_oddity_to_explain(const DeviceReport& device) {
  return std::any_of(device.oddities.begin(), device.oddities.end(),
                     [](const Oddity& oddity) { return area_of(oddity.id) != "file"; });
}

std::string footer_rows(const Report& report, const Style& style) {
  const auto time = time_of(report);
  auto rows = time.empty() ? "" : style.dim(time) + "\n";
  if (std::any_of(report.devices.begin(), report.devices.end(), has_an_oddity_to_explain)) {
    rows += style.dim(
                "'clprobe explain ID' shows a probe's kernel and its part of the specification.") +
            "\n";
  }
  return rows;
}

}  // namespace

std::string render_setup(const Report& report, const Style& style) {
  std::string rows;
  for (const auto& result : report.setup) {
    if (!result.failed()) continue;
    rows += heading(result.severity, result.id, result.subject, style) +
            style.paragraph(under_id, result.summary);
    rows += advice_rows("Fix: ", result.advice, style);
  }
  return rows.empty() ? "" : style.bold("Set-up") + "\n\n" + rows;
}

std::string render_table(const Report& report, const Style& style) {
  text::Strings sections;
  if (!report.label.empty()) sections.push_back(style.paragraph("Label: ", report.label));
  if (auto setup = render_setup(report, style); !setup.empty())
    sections.push_back(std::move(setup));
  for (const auto& device : report.devices) sections.push_back(device_section(device, style));
  if (auto files = render_files(report, style); !files.empty())
    sections.push_back(std::move(files));
  if (report.devices.empty()) sections.push_back(style.paragraph("", no_device_found));
  if (!report.complete) sections.push_back(style.paragraph("", run_interrupted));
  if (auto footer = footer_rows(report, style); !footer.empty())
    sections.push_back(std::move(footer));
  return text::join(sections, "\n");
}

std::string render_list(const Report& report, const Style& style) {
  std::string list;
  for (const auto& driver : report.drivers) {
    list += style.bold(text::printable(driver.icd.empty() ? driver.library : driver.icd)) + "\n";
    if (driver.platforms.empty()) list += "  no platform\n";
    for (const auto& platform : driver.platforms) {
      list += style.paragraph("  ", platform.name + " · " + platform.version);
      if (platform.devices.empty()) list += "    no device\n";
      for (const auto& device : report.devices) {
        if (std::count(platform.devices.begin(), platform.devices.end(), device.number) == 0)
          continue;
        list += style.paragraph(
            text::format("    [{}] ", device.number),
            text::format("{} · {} · OpenCL {}", device.name, device.type, device.opencl_version));
      }
    }
  }
  if (report.drivers.empty()) list += "No OpenCL driver is registered.\n";
  const auto setup = render_setup(report, style);
  return setup.empty() ? list : list + "\n" + setup;
}

}  // namespace clprobe
