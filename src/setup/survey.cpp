#include "setup/survey.hpp"

#include <algorithm>

#include "model/input_error.hpp"
#include "probe/spec.hpp"
#include "runner/discovery.hpp"
#include "runner/parallel.hpp"
#include "setup/drivers.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

std::string type_of(const Claims& claims) {
  for (const std::string type : {"GPU", "CPU", "ACCELERATOR", "CUSTOM"}) {
    if (claims.lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_" + type)) return text::lower(type);
  }
  return "unknown";
}

std::string name_in(const Claims& claims, std::string_view property) {
  constexpr std::size_t longest_name = 200;
  return text::shortened(text::trim(claims.text(property)), longest_name);
}

void add_setup_results(Report& report, const Driver& driver, const Discovery& discovery) {
  const auto subject = driver.icd.empty() ? driver.library : driver.icd;
  for (auto death : discovery.deaths) {
    death.id = death.subject.empty() ? "setup.driver" : "setup.query";
    death.subject = subject;
    death.spec = spec::api("opencl-platform-layer");
    death.advice = "Every OpenCL program may fail like this. Update or unregister the driver.";
    report.setup.push_back(std::move(death));
  }
  const auto error = discovery.loaded.loader_error + discovery.loaded.library_error;
  if (error.empty()) return;
  report.setup.push_back({.id = "setup.driver",
                          .outcome = Outcome::odd,
                          .subject = subject,
                          .observed = error,
                          .severity = Severity::hazard,
                          .summary = "it cannot be loaded: " + error,
                          .expected = "the driver loads"});
}

void add_driver(Survey& survey, const Driver& driver, const WorkerSetup& setup,
                const Discovery& discovery) {
  auto& report = survey.report;
  auto& listed = report.drivers.emplace_back(DriverReport{driver.icd, driver.library});
  for (const auto& platform : discovery.found.platforms) {
    const Claims about(platform.info);
    auto& entry = listed.platforms.emplace_back(PlatformReport{
        name_in(about, "CL_PLATFORM_NAME"), name_in(about, "CL_PLATFORM_VERSION"), platform.info});
    for (const auto& device : platform.devices) {
      const Claims claims(device.info);
      survey.targets.push_back(
          {setup, {listed.platforms.size() - 1, entry.devices.size(), device.info}});
      entry.devices.push_back(report.devices.size() + 1);
      survey.refused[entry.devices.back()] = device.refused;
      report.devices.push_back({.number = entry.devices.back(),
                                .name = name_in(claims, "CL_DEVICE_NAME"),
                                .type = type_of(claims),
                                .platform = entry.name,
                                .driver_version = name_in(claims, "CL_DRIVER_VERSION"),
                                .opencl_version = version_text(claims.api_version()),
                                .info = device.info});
    }
  }
}

bool matches(const DeviceReport& device, const std::string& selector) {
  const auto wanted = text::lower(text::trim(selector));
  if (wanted.find_first_not_of("0123456789") == std::string::npos) {
    return wanted == std::to_string(device.number);
  }
  if (text::has({"cpu", "gpu", "accelerator"}, wanted)) return device.type == wanted;
  // PoCL's platform has its short name only in its version.
  const auto names =
      device.name + "\n" + device.platform + "\n" + Claims(device.info).text("CL_DEVICE_VERSION");
  return text::contains(text::lower(names), wanted);
}

}  // namespace

Survey survey_machine(const SurveySettings& settings) {
  const auto drivers = settings.icds.empty() ? registered_drivers() : drivers_at(settings.icds);
  const auto setup_for = [&](const Driver& driver) {
    return WorkerSetup{
        .libraries = {driver.library}, .loader = settings.loader, .timeout = settings.timeout};
  };
  Survey survey;
  std::vector<Discovery> discoveries(drivers.size());
  try {
    in_parallel(drivers.size(), settings.jobs, [&](std::size_t i) {
      if (!drivers[i].library.empty())
        discoveries[i] = discover(setup_for(drivers[i]), settings.names_only);
    });
  } catch (const Interrupted&) {
    survey.report.complete = false;
  }
  for (std::size_t i = 0; i < drivers.size(); ++i) {
    add_setup_results(survey.report, drivers[i], discoveries[i]);
    add_driver(survey, drivers[i], setup_for(drivers[i]), discoveries[i]);
  }
  return survey;
}

void keep_devices(Survey& survey, const text::Strings& selectors) {
  auto& devices = survey.report.devices;
  if (selectors.empty() || devices.empty() || !survey.report.complete) return;
  std::vector<bool> wanted(devices.size());
  for (const auto& selector : selectors) {
    bool found = false;
    std::string choices;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (matches(devices[i], selector)) wanted[i] = found = true;
      choices +=
          text::format("\n  [{}] {} ({}, {})", devices[i].number, text::printable(devices[i].name),
                       text::printable(devices[i].platform), devices[i].type);
    }
    if (!found) throw InputError("--device '" + selector + "' matches none of these:" + choices);
  }
  for (auto i = static_cast<std::ptrdiff_t>(devices.size()) - 1; i >= 0; --i) {
    if (wanted[static_cast<std::size_t>(i)]) continue;
    devices.erase(devices.begin() + i);
    survey.targets.erase(survey.targets.begin() + i);
  }
}

}  // namespace clprobe
