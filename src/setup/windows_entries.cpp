#include "setup/windows_entries.hpp"

#include <algorithm>

#include "opencl/claims.hpp"
#include "os/paths.hpp"
#include "setup/environment.hpp"
#include "setup/libraries.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr const char* libraries_variable = "OCL_ICD_FILENAMES";

std::string how_to_switch_on(const os::Registration& entry) {
  return text::format(
      "To switch it on, as administrator:\nreg add \"{}\" /v \"{}\" /t REG_DWORD /d 0 /f",
      entry.key, entry.library);
}

std::string how_to_mend(const os::Registration& entry) {
  if (entry.belongs_to_adapter)
    return "If the machine still has this display adapter, reinstall its driver.";
  if (entry.key == libraries_variable)
    return "Correct the variable, or:\n" + command_to_unset(entry.key);
  return "Reinstall the driver, or unregister it, as administrator:\n" +
         command_to_unregister(entry);
}

bool loader_has_loaded(const Inquiry& inquiry, const std::string& library) {
  const auto has_folder = os::file_name(library) != library;
  const auto spelling = [&](const std::string& path) {
    return text::lower(has_folder ? os::real_path(path) : os::file_name(path));
  };
  const auto wanted = spelling(library);
  return std::any_of(inquiry.loaded_by_loader.begin(), inquiry.loaded_by_loader.end(),
                     [&](const std::string& path) { return spelling(path) == wanted; });
}

// Uninstallers often leave an entry behind, which is harmless while another driver works.
std::optional<Problem> problem_on_disk(const os::Registration& entry, Severity of_leftover) {
  const auto& library = entry.library;
  if (!entry.setting)
    return Problem{"the value for " + library + " is no DWORD, so the loader passes over it",
                   how_to_switch_on(entry)};
  if (*entry.setting != 0) {
    return Problem{library + " is switched off: its value is not 0", how_to_switch_on(entry),
                   of_leftover};
  }
  if (os::file_name(library) != library && !os::exists(library)) {
    return Problem{"its library " + library + " does not exist", how_to_mend(entry), of_leftover};
  }
  const auto architecture = foreign_architecture(library);
  if (architecture.empty()) return std::nullopt;
  return Problem{text::format("{} is built for another architecture ({})", library, architecture),
                 how_to_mend(entry), of_leftover};
}

std::optional<Problem> problem_alone(const Inquiry& inquiry, const os::Registration& entry,
                                     const Discovery& seen) {
  const auto& library = entry.library;
  if (const auto& error = seen.loaded.library_error; !error.empty()) {
    return Problem{
        text::format("{}, or a library that it needs, cannot be loaded: {}", library, error),
        how_to_mend(entry), inquiry.severity_of_absence()};
  }
  if (seen.loaded.driver_path.empty()) {
    return Problem{library + " is a library, but no OpenCL driver", how_to_mend(entry)};
  }
  if (!seen.found.platforms.empty()) return std::nullopt;
  return Problem{
      library + " loads, but offers no platform",
      "That is normal without hardware for this driver. If there is some, reinstall the driver.",
      inquiry.severity_of_absence()};
}

Problem passed_over(const Inquiry& inquiry, const os::Registration& entry) {
  return {text::format("{} works, but the loader in use ({}) has not loaded it", entry.library,
                       inquiry.loader.path),
          entry.key == libraries_variable
              ? "Old loaders ignore this variable, and so do programs that run as administrator."
              : "Restart Windows if a driver was just installed. Otherwise use a newer OpenCL.dll.",
          inquiry.severity_of_absence()};
}

// The registry keeps the entries of adapters that the machine no longer has.
bool is_of_a_former_adapter(const Inquiry& inquiry, const std::string& library) {
  const auto entries = windows_entries();
  return !inquiry.loaded_by_loader.empty() && !loader_has_loaded(inquiry, library) &&
         std::all_of(entries.begin(), entries.end(), [&](const os::Registration& entry) {
           return entry.library != library || entry.belongs_to_adapter;
         });
}

bool are_one_platform(const Answers& one, const Answers& other) {
  const Claims ours(one.info);
  const Claims theirs(other.info);
  return ours.text("CL_PLATFORM_NAME") == theirs.text("CL_PLATFORM_NAME") &&
         ours.text("CL_PLATFORM_VERSION") == theirs.text("CL_PLATFORM_VERSION");
}

}  // namespace

std::vector<os::Registration> windows_entries() {
  std::vector<os::Registration> entries;
  for (auto& library : paths_in(libraries_variable))
    entries.push_back({libraries_variable, std::move(library)});
  for (auto& entry : os::driver_registrations()) entries.push_back(std::move(entry));
  return entries;
}

std::vector<Driver> windows_drivers() {
  std::vector<Driver> drivers;
  for (const auto& entry : windows_entries()) {
    if (entry.setting == 0U) drivers.push_back({.library = entry.library});
  }
  return drivers;
}

void share_out_platforms(Inquiry& inquiry) {
  auto& drivers = inquiry.registry.drivers;
  auto loader = std::move(drivers.back());
  drivers.pop_back();
  inquiry.loaded_by_loader = loader.alone.found.libraries;
  // check_windows_entry() says what is wrong with these.
  std::erase_if(drivers, [&](const Driver& driver) {
    return driver.alone.found.platforms.empty() || is_of_a_former_adapter(inquiry, driver.library);
  });
  const auto& listed = loader.alone.found.platforms;
  for (auto& driver : drivers) driver.load_order = listed.size();
  loader.load_order = listed.size();
  for (auto position = listed.size(); position-- > 0;) {
    const auto owner = std::find_if(drivers.begin(), drivers.end(), [&](const Driver& driver) {
      const auto& own = driver.alone.found.platforms;
      return std::any_of(own.begin(), own.end(),
                         [&](const auto& one) { return are_one_platform(one, listed[position]); });
    });
    (owner != drivers.end() ? *owner : loader).load_order = position;
    if (owner != drivers.end()) loader.platforms_of_others.insert(position);
  }
  if (drivers.empty() || loader.load_order < listed.size() || !loader.alone.deaths.empty())
    drivers.push_back(std::move(loader));
  std::stable_sort(drivers.begin(), drivers.end(),
                   [](const Driver& a, const Driver& b) { return a.load_order < b.load_order; });
}

Result check_windows_entry(const Inquiry& inquiry, const os::Registration& entry) {
  const Check check{"setup.registry", "the entry names a driver that the loader uses", entry.key};
  if (loader_has_loaded(inquiry, entry.library))
    return check.passed("the loader uses " + entry.library);
  if (const auto problem = problem_on_disk(entry, inquiry.severity_of_absence()))
    return check.failed(*problem);
  const auto seen = glance(inquiry.setup_for(entry.library));
  if (!seen.deaths.empty()) {
    const auto& evidence = seen.deaths.front();
    return check.failed({entry.library + ": " + evidence.summary, how_to_mend(entry)}, evidence);
  }
  if (const auto problem = problem_alone(inquiry, entry, seen)) return check.failed(*problem);
  if (inquiry.loaded_by_loader.empty()) return check.passed(entry.library + " works alone");
  return check.failed(passed_over(inquiry, entry));
}

}  // namespace clprobe
