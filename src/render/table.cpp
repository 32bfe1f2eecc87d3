#include "render/table.hpp"

#include <algorithm>

#include "render/wording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t severity_columns = 11;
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

std::string oddity_rows(const DeviceReport& device, const Oddity& oddity, const Style& style) {
  auto rows = heading(oddity.severity, oddity.id, remarks_on(device, oddity), style) +
              style.paragraph(under_id, oddity.summary);
  if (oddity.severity != Severity::note && !oddity.advice.empty()) {
    rows += style.paragraph(under_id, "Workaround: " + oddity.advice);
  }
  return rows;
}

// Only the first line is wrapped. The others are commands, which must survive being pasted.
std::string fix_rows(const std::string& advice, const Style& style) {
  std::string rows;
  for (const auto line : text::lines(advice)) {
    rows += rows.empty() ? style.paragraph(under_id, "Fix: " + std::string(line))
                         : under_id + text::printable(line) + "\n";
  }
  return rows;
}

std::string device_section(const DeviceReport& device, const Style& style) {
  const auto title = style.paragraph(text::format("[{}] ", device.number), device_title(device));
  auto section = style.bold(title.substr(0, title.size() - 1)) + "\n" +
                 style.paragraph("    ", tally_of(device));
  if (!device.oddities.empty()) section += "\n";
  for (const auto& oddity : device.oddities) section += oddity_rows(device, oddity, style);
  if (!device.facts.entries.empty()) {
    section += "\n" + style.paragraph("  ", text::join(facts_in_words(device.facts), " · "));
  }
  return section;
}

}  // namespace

std::string render_setup(const Report& report, const Style& style) {
  std::string rows;
  for (const auto& result : report.setup) {
    if (!result.failed()) continue;
    rows += heading(result.severity, result.id, result.subject, style) +
            style.paragraph(under_id, result.summary);
    rows += fix_rows(result.advice, style);
  }
  return rows.empty() ? "" : style.bold("Set-up") + "\n\n" + rows;
}

std::string render_table(const Report& report, const Style& style) {
  text::Strings sections;
  if (!report.label.empty()) sections.push_back(style.paragraph("Label: ", report.label));
  if (auto setup = render_setup(report, style); !setup.empty())
    sections.push_back(std::move(setup));
  for (const auto& device : report.devices) sections.push_back(device_section(device, style));
  if (report.devices.empty()) sections.emplace_back("No OpenCL device was found.\n");
  if (!report.complete)
    sections.emplace_back("The run was interrupted, so this report is incomplete.\n");
  if (std::any_of(report.devices.begin(), report.devices.end(),
                  [](const DeviceReport& device) { return !device.oddities.empty(); })) {
    sections.push_back(style.dim("'clprobe explain ID' shows a probe's kernel and its part of the "
                                 "specification.") +
                       "\n");
  }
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
