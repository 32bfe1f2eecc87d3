#include "setup/windows_entries.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "runner/verdict.hpp"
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

bool loader_has_loaded(const Discovery& seen, const std::string& library) {
  const auto has_folder = os::file_name(library) != library;
  const auto spelling = [&](const std::string& path) {
    return text::lower(has_folder ? os::real_path(path) : os::file_name(path));
  };
  const auto wanted = spelling(library);
  return std::any_of(seen.found.libraries.begin(), seen.found.libraries.end(),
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

// Throws Death.
std::optional<Problem> problem_alone(const Inquiry& inquiry, const os::Registration& entry) {
  const auto& library = entry.library;
  auto setup = inquiry.setup_for(library);
  setup.libraries = {library};
  WorkerProcess worker(setup);
  if (const auto& error = worker.loaded().library_error; !error.empty()) {
    return Problem{
        text::format("{}, or a library that it needs, cannot be loaded: {}", library, error),
        how_to_mend(entry), inquiry.severity_of_absence()};
  }
  if (worker.loaded().driver_path.empty()) {
    return Problem{library + " is a library, but no OpenCL driver", how_to_mend(entry)};
  }
  worker.send(CountPlatforms{});
  if (std::get<PlatformCount>(worker.receive()).number > 0) return std::nullopt;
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

}  // namespace

std::vector<os::Registration> windows_entries() {
  std::vector<os::Registration> entries;
  for (auto& library : paths_in(libraries_variable))
    entries.push_back({libraries_variable, std::move(library)});
  for (auto& entry : os::driver_registrations()) entries.push_back(std::move(entry));
  return entries;
}

Result check_windows_entry(const Inquiry& inquiry, const os::Registration& entry) {
  const Check check{"setup.registry", "the entry names a driver that the loader uses", entry.key};
  const auto& seen = inquiry.registry.drivers.at(0).alone;
  if (loader_has_loaded(seen, entry.library))
    return check.passed("the loader uses " + entry.library);
  auto problem = problem_on_disk(entry, inquiry.severity_of_absence());
  try {
    if (!problem) problem = problem_alone(inquiry, entry);
  } catch (const Death& death) {
    const auto evidence = result_of(death.seen);
    return check.failed({entry.library + ": " + evidence.summary, how_to_mend(entry)}, evidence);
  }
  if (problem) return check.failed(*problem);
  if (seen.found.libraries.empty()) return check.passed(entry.library + " works alone");
  return check.failed(passed_over(inquiry, entry));
}

}  // namespace clprobe
