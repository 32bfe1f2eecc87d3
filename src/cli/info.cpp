#include <algorithm>

#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "model/input_error.hpp"
#include "opencl/properties.hpp"
#include "render/info_table.hpp"
#include "render/table.hpp"
#include "render/wording.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

text::Strings all_property_names() {
  text::Strings names;
  for (const auto* table : {&platform_properties(), &device_properties()}) {
    for (const auto& property : *table) names.emplace_back(property.query.name);
  }
  return names;
}

// A whole name, with or without its prefix, or else a glob or a part of one. In any case.
text::Strings properties_named(const std::string& typed) {
  const auto wanted = text::replace_all(text::lower(text::trim(typed)), "-", "_");
  text::Strings exact;
  text::Strings partial;
  text::Strings spellings;
  for (const auto& name : all_property_names()) {
    const auto known = text::lower(name);
    const auto bare = known.substr(known.find('_', std::string_view("cl_").size()) + 1);
    if (wanted == known || "cl_" + wanted == known || wanted == bare) exact.push_back(name);
    if (!wanted.empty() && text::glob_matches("*" + wanted + "*", known)) partial.push_back(name);
    spellings.push_back(wanted.starts_with("cl_") ? known : bare);
  }
  if (!partial.empty()) return exact.empty() ? partial : exact;
  if (text::contains(wanted, "uuid") || text::contains(wanted, "luid")) {
    throw InputError("--prop '" + typed + "': clprobe reads nothing that identifies a machine");
  }
  const auto guess = text::closest(wanted, spellings);
  throw InputError(
      "--prop '" + typed + "' matches no property" +
      (guess.empty() ? "" : "; did you mean " + properties_named(guess).front() + "?"));
}

bool has_shown_device(const PlatformReport& platform, const DeviceReport& device) {
  return std::count(platform.devices.begin(), platform.devices.end(), device.number) > 0;
}

void keep_properties(Report& report, const text::Strings& names) {
  const auto keep = [&](Fields& info) {
    std::erase_if(info, [&](const auto& entry) { return !text::has(names, entry.first); });
  };
  for (auto& device : report.devices) keep(device.info);
  for (auto& driver : report.drivers) {
    for (auto& platform : driver.platforms) keep(platform.info);
  }
}

class Sections {
 public:
  // With `asked` empty it shows whatever applies.
  Sections(const Survey& survey, const text::Strings& asked, bool with_idle_platforms)
      : survey_(survey), asked_(asked) {
    for (const auto& driver : survey.report.drivers) {
      for (const auto& platform : driver.platforms) add_platform(platform, with_idle_platforms);
    }
  }

  std::string render(const Style& style) const {
    auto table =
        asked_.empty() ? render_info(sections_, style) : render_info_lines(sections_, style);
    if (survey_.report.devices.empty()) table += style.paragraph("", no_device_found);
    const auto setup = render_setup(survey_.report, style);
    return setup.empty() ? table : table + "\n" + setup;
  }

 private:
  void add_platform(const PlatformReport& platform, bool even_if_idle) {
    const auto& devices = survey_.report.devices;
    const auto is_here = [&](const DeviceReport& each) { return has_shown_device(platform, each); };
    if (!even_if_idle && std::none_of(devices.begin(), devices.end(), is_here)) return;
    add("Platform " + platform.name, platform_properties(), platform.info, {});
    for (const auto& device : devices) {
      if (!is_here(device)) continue;
      add(text::format("[{}] {} · {}", device.number, device.name, device.platform),
          device_properties(), device.info, survey_.refused.at(device.number));
    }
  }

  void add(std::string title, const std::vector<Property>& table, const Fields& info,
           const Fields& refused) {
    InfoSection section{std::move(title)};
    for (const auto& property : table) {
      const auto* name = property.query.name;
      if (!asked_.empty() && !text::has(asked_, name)) continue;
      if (const auto* value = field(info, name)) {
        const auto words = in_words(property, *value);
        section.rows.push_back({name, text::trim(words).empty() ? "(none)" : words});
      } else if (const auto* error = field(refused, name)) {
        section.rows.push_back({name, "(refused: " + to_text(*error) + ")"});
      } else if (!asked_.empty()) {
        section.rows.push_back({name, "(not reported)"});
      }
    }
    if (!section.rows.empty()) sections_.push_back(std::move(section));
  }

  const Survey& survey_;
  const text::Strings& asked_;
  std::vector<InfoSection> sections_;
};

ExitCode info(const Arguments& arguments) {
  const Outputs outputs(arguments);
  text::Strings asked;
  for (const auto& typed : arguments.properties) {
    for (auto& name : properties_named(typed)) asked.push_back(std::move(name));
  }
  auto settings = survey_settings(arguments);
  settings.effort = Effort::least;
  auto survey = survey_machine(settings);
  keep_devices(survey, arguments.devices);
  auto& report = survey.report;
  if (!asked.empty()) keep_properties(report, asked);
  finish_report(report);
  const Sections sections(survey, asked, arguments.devices.empty());
  outputs.write({&report}, [&](const Style& style) { return sections.render(style); });
  if (!report.complete) return ExitCode::interrupted;
  return report.devices.empty() ? ExitCode::no_device : ExitCode::success;
}

}  // namespace

Command info_command() {
  return {"info",
          "Show every property that each device claims",
          {{"--prop",
            "NAME",
            "Only this property: its name, a part of it, or a glob",
            &Arguments::properties,
            {},
            true},
           option::table_or_json(),
           option::output(),
           option::device(),
           option::icd(),
           option::loader(),
           option::timeout(),
           option::jobs()},
          {{"clprobe info --device gpu", "Show all that the GPUs claim"},
           {"clprobe info --prop CL_DEVICE_LOCAL_MEM_SIZE", "Show one property of every device"},
           {"clprobe info --prop image", "Show those with 'image' in their names"}},
          info};
}

}  // namespace clprobe
