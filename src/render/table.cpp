#include "render/table.hpp"

#include <algorithm>

#include "render/device_table.hpp"
#include "render/file_table.hpp"
#include "render/measurements.hpp"
#include "render/program_summary.hpp"
#include "render/wording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// For one device, with the lines that end the table.
constexpr std::size_t most_table_lines = 70;

// `explain` knows neither users' kernels nor generated ones.
bool has_an_oddity_to_explain(const DeviceReport& device) {
  return std::any_of(device.oddities.begin(), device.oddities.end(), [](const Oddity& oddity) {
    return area_of(oddity.id) != "file" && !is_found_by_running(oddity.id);
  });
}

std::string footer_rows(const Report& report, const View& view, const Style& style) {
  const bool can_explain =
      std::any_of(report.devices.begin(), report.devices.end(), has_an_oddity_to_explain);
  const auto hint = std::string(view.all ? "" : "--all shows everything. ") +
                    "'clprobe explain ID' shows a probe and its kernel.";
  const auto making = text::format(
      "Made by {}. {}", view.all ? origin_of(report) : tool_in_words(report.tool), time_of(report));
  std::string rows;
  for (const auto& words : {circumstances_of_program(report), std::string(text::trim(making)),
                            can_explain ? hint : ""}) {
    const auto paragraph = words.empty() ? "" : style.paragraph("", words);
    for (const auto line : text::lines(paragraph)) rows += style.dim(line) + "\n";
  }
  return rows;
}

}  // namespace

std::string render_setup(const Report& report, const Style& style) {
  constexpr std::size_t severity_columns = 11;
  const std::string under_id(2 + severity_columns, ' ');
  std::string rows;
  for (const auto& result : report.setup) {
    if (!result.failed()) continue;
    rows +=
        style.heading(result.severity, text::padded(capitals(result.severity), severity_columns),
                      result.id, result.subject, under_id) +
        style.paragraph(under_id, result.summary) + style.advice(under_id, "Fix", result.advice);
  }
  return rows.empty() ? "" : style.bold("Set-up") + "\n\n" + rows;
}

std::string render_table(const Report& report, const View& view, const Style& style) {
  text::Strings sections;
  if (!report.label.empty()) sections.push_back(style.paragraph("Label: ", report.label));
  const bool has_answer = std::any_of(report.devices.begin(), report.devices.end(), was_watched);
  const auto setup = render_setup(report, style);
  const bool setup_leads = does_setup_lead(report);
  if (!setup.empty() && setup_leads) sections.push_back(setup);
  const auto footer = footer_rows(report, view, style);
  const auto room = most_table_lines - std::min(text::lines(footer).size() + 1, most_table_lines);
  for (const auto& device : report.devices)
    sections.push_back(render_device(report, device, view, style, room));
  if (!setup.empty() && !setup_leads) sections.push_back(setup);
  if (auto files = render_files(report, view, style); !files.empty())
    sections.push_back(std::move(files));
  if (const auto* status = field(report.command, "status"); status != nullptr && !has_answer)
    sections.push_back(style.paragraph("The command's exit status was ", to_text(*status) + "."));
  if (const auto* variables = field(report.host, "environment");
      view.all && !report.command.empty() && variables != nullptr && !variables->empty())
    sections.push_back(style.paragraph("Variables: ", to_text(*variables)));
  if (report.devices.empty()) sections.push_back(style.paragraph("", no_device_found));
  if (!report.complete) sections.push_back(style.paragraph("", run_interrupted));
  sections.push_back(footer);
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
