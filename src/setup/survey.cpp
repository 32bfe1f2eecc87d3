#include "setup/survey.hpp"

#include <algorithm>
#include <utility>

#include "model/input_error.hpp"
#include "opencl/loader.hpp"
#include "os/inspection.hpp"
#include "os/parallel.hpp"
#include "setup/checklist.hpp"
#include "setup/circumstances.hpp"
#include "setup/damaged_cache.hpp"
#include "setup/host.hpp"
#include "setup/windows_entries.hpp"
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

void add_driver(Survey& survey, const Driver& driver, const WorkerSetup& setup) {
  auto& report = survey.report;
  auto& listed = report.drivers.emplace_back(DriverReport{driver.icd, driver.library});
  const auto& platforms = driver.alone.found.platforms;
  for (std::size_t position = 0; position < platforms.size(); ++position) {
    if (driver.platforms_of_others.contains(position)) continue;
    const auto& platform = platforms[position];
    const Claims about(platform.info);
    auto& entry = listed.platforms.emplace_back(PlatformReport{
        name_in(about, "CL_PLATFORM_NAME"), name_in(about, "CL_PLATFORM_VERSION"), platform.info});
    for (const auto& device : platform.devices) {
      const Claims claims(device.info);
      survey.targets.push_back({setup, {{position, entry.devices.size(), device.info}}});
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

Registry find_drivers(const SurveySettings& settings, const LoaderFacts& loader) {
  const bool has_vendors_folder = !os::is_windows && !os::is_macos;
  if (loader.failure && !has_vendors_folder) return {};
  if (loader.failure || loader.takes_icd_files()) {
    return settings.icds.empty() ? registered_drivers(loader) : drivers_at(settings.icds, loader);
  }
  if (settings.icds.empty()) {
    Registry registry{.drivers = os::is_windows ? windows_drivers() : std::vector<Driver>()};
    registry.drivers.push_back({.library = loader.path});
    return registry;
  }
  if (!has_vendors_folder || loader.path == no_loader) return drivers_at(settings.icds, loader);
  throw InputError("--icd cannot be used with " + loader.path + ", which chooses its own drivers");
}

void look_at_each_alone(Inquiry& inquiry) {
  // Loading a driver is brief, so one that waited for a free core would then run beside idle ones.
  constexpr std::size_t most_at_once = 8;
  const auto& settings = inquiry.settings;
  auto& drivers = inquiry.registry.drivers;
  const auto jobs = settings.jobs_were_asked_for ? settings.jobs : most_at_once;
  os::in_parallel(drivers.size(), jobs, [&](std::size_t i) {
    if (drivers[i].library.empty()) return;
    drivers[i].alone = discover(inquiry.setup_for(drivers[i].library), settings.names_only);
  });
  merge_duplicates(inquiry.registry, inquiry.loader);
  if (os::is_windows && inquiry.is_about_machine()) share_out_platforms(inquiry);
}

}  // namespace

bool avoid_damaged_cache(Survey& survey) {
  if (!std::exchange(survey.has_unchecked_cache, false) ||
      !survey.report.setup.emplace_back(check_pocl_cache()).failed())
    return false;
  survey.spare_cache = std::make_shared<os::TemporaryFolder>();
  for (auto& target : survey.targets)
    target.setup.environment.push_back({"POCL_CACHE_DIR", survey.spare_cache->path()});
  return true;
}

Survey survey_machine(const SurveySettings& settings) {
  Survey survey;
  auto& report = survey.report;
  Inquiry inquiry{settings};
  try {
    inquiry.loader = identify_loader(settings);
    inquiry.registry = find_drivers(settings, inquiry.loader);
    if (!inquiry.loader.failure) look_at_each_alone(inquiry);
    report.setup = check_setup(inquiry);
    check_limits(report.setup);
  } catch (const Interrupted&) {
    report.complete = false;
  }
  report.host = describe_host(inquiry.loader);
  for (const auto& driver : inquiry.registry.drivers) {
    add_driver(survey, driver, inquiry.setup_for(driver.library));
  }
  std::multimap<std::size_t, std::string> by_load_order;
  for (const auto& driver : inquiry.registry.drivers) {
    if (!driver.library.empty() && (driver.is_visible() || !settings.icds.empty()))
      by_load_order.emplace(driver.load_order, driver.library);
  }
  for (const auto& entry : by_load_order) survey.loaded_libraries.push_back(entry.second);
  survey.has_unchecked_cache = settings.effort != Effort::least && uses_pocl_cache(inquiry);
  if (!settings.defers_cache_check) avoid_damaged_cache(survey);
  return survey;
}

bool is_selected(const DeviceReport& device, const std::string& selector) {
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

void keep_devices(Survey& survey, const text::Strings& selectors) {
  auto& devices = survey.report.devices;
  if (selectors.empty() || devices.empty() || !survey.report.complete) return;
  std::vector<bool> wanted(devices.size());
  for (const auto& selector : selectors) {
    bool found = false;
    std::string choices;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (is_selected(devices[i], selector)) wanted[i] = found = true;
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
