#include "setup/driver_checks.hpp"

#include <algorithm>

#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "probe/spec.hpp"
#include "setup/environment.hpp"
#include "setup/known_messages.hpp"
#include "setup/libraries.hpp"
#include "setup/load_errors.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

bool lacks_entry_point(const Inquiry& inquiry, const Driver& driver) {
  // The symbol is also found in a library that merely links against the loader.
  const auto& path = driver.alone.loaded.driver_path;
  return !inquiry.is_the_loader(driver.library) && driver.alone.found.platforms.empty() &&
         (path.empty() || library_stem(path) == "libOpenCL");
}

bool dies_outright(const Driver& driver) {
  return !driver.alone.deaths.empty() && driver.alone.found.libraries.empty();
}

bool works_without_layers(const Inquiry& inquiry, const Driver& driver) {
  if (active_layers(inquiry.loader).empty()) return false;
  const os::TemporaryFolder nothing;
  auto setup = inquiry.setup_for(driver.library);
  setup.environment = {{"OPENCL_LAYERS", std::nullopt}, {"OPENCL_LAYER_PATH", nothing.path()}};
  return glance(setup).deaths.empty();
}

Result death_result(const Driver& driver, Result death) {
  const bool cost_one_query = !death.subject.empty();
  const auto known = explain_message(death.log);
  death.id = cost_one_query ? "setup.query" : "setup.driver";
  death.subject = driver.name();
  death.spec = spec::api("opencl-platform-layer");
  death.advice = cost_one_query ? "Do not ask this driver for that property, or update the driver."
                 : !known.empty() ? known
                                  : driver.how_to_drop(
                                        "Every OpenCL program may fail like this. "
                                        "Update the driver, or unregister it");
  return death;
}

std::string own_cxx_runtime(const Inquiry& inquiry, const Driver& driver) {
  const auto& usual = inquiry.loader.cxx_runtime;
  for (const auto& path : driver.alone.found.libraries) {
    if (usual.empty() || library_stem(path) != library_stem(usual)) continue;
    if (os::real_path(path) != os::real_path(usual)) return os::real_path(path);
  }
  return "";
}

// For a driver that only a variable leads to, which the loader does not honour.
std::string how_to_reveal(const LoaderFacts& loader, const Driver& driver) {
  if (!driver.icd.empty()) {
    return "Name its folder in the form that every loader takes:\nexport OCL_ICD_VENDORS=" +
           shell_word(os::folder_of(driver.icd) + "/");
  }
  const auto chosen = variable("OCL_ICD_VENDORS");
  const auto folder = os::is_folder(chosen) ? chosen : loader.vendors_folder;
  const auto stem = library_stem(driver.library);
  const auto file = folder + "/" + stem.substr(stem.starts_with("lib") ? 3 : 0) + ".icd";
  const bool must_unset = !chosen.empty() && folder != chosen;
  return "Register the driver with a file, which every loader reads:\n" +
         command_to_register(driver.library, file) + (must_unset ? "\nunset OCL_ICD_VENDORS" : "");
}

}  // namespace

bool is_sound(const Inquiry& inquiry, const Driver& driver) {
  return !driver.library.empty() && !dies_outright(driver) &&
         driver.alone.loaded.library_error.empty() && !lacks_entry_point(inquiry, driver);
}

Results check_loading(const Inquiry& inquiry, const Driver& driver) {
  if (driver.library.empty()) return {};
  const Check check{"setup.driver", "the driver loads, and lists its platforms", driver.name()};
  const auto& deaths = driver.alone.deaths;
  if (dies_outright(driver) && works_without_layers(inquiry, driver)) {
    return {Check{"setup.layers", "the driver works with the layers", driver.name()}.failed(
        {"it works without the layers, but with them " +
             text::replace_all(deaths.back().summary, "the driver", "the process"),
         check_layers(inquiry.loader).advice},
        deaths.back())};
  }
  Results results;
  for (const auto& death : deaths) results.push_back(death_result(driver, death));
  if (!results.empty()) return results;
  if (is_sound(inquiry, driver)) {
    return {check.passed("it loads, with " +
                         text::counted(driver.alone.found.platforms.size(), "platform"))};
  }
  const auto& error = driver.alone.loaded.library_error;
  auto result = check.failed(
      error.empty()
          ? Problem{driver.library + " is a library, but no OpenCL driver",
                    driver.how_to_drop("Name the vendor's own library instead, or unregister it")}
          : explain_load_error(driver, inquiry.severity_of_absence()));
  result.step = "load";
  result.log = error;
  return {result};
}

Results check_variable(const Inquiry& inquiry, const Driver& driver) {
  if (driver.variable.empty() || (!driver.icd.empty() && !driver.variable_is_ignored)) return {};
  const Check check{"setup.variable", "the loader honours the variable", driver.variable};
  if (!driver.variable_is_ignored) return {check.passed("it names " + driver.name())};
  if (driver.library.empty()) return {};
  const auto devices = driver.alone.device_names();
  const auto summary = text::format(
      "it names {}, but the loader in use ({}) {}, so applications will not see {}", driver.name(),
      inquiry.loader.path,
      driver.variable == "OCL_ICD_VENDORS" ? "takes only a folder there" : "ignores it",
      devices.empty() ? "that driver" : text::join(devices, ", "));
  return {check.failed({summary, how_to_reveal(inquiry.loader, driver),
                        devices.empty() ? inquiry.severity_of_absence() : Severity::hazard})};
}

Results check_loader_age(const Inquiry& inquiry) {
  const auto& loader = inquiry.loader;
  if (loader.absent_function.empty()) return {};
  Version newest;
  for (const auto& driver : inquiry.registry.drivers) {
    for (const auto& platform : driver.alone.found.platforms) {
      for (const auto& device : platform.devices)
        newest = std::max(newest, Claims(device.info).api_version());
    }
  }
  if (newest < loader.absent_since) return {};
  return {
      Check{"setup.loader-age", "the loader has all functions of its drivers", loader.path}.failed(
          {text::format(
               "it is older than its drivers: a device has OpenCL {}, and the loader lacks {} "
               "of OpenCL {}. A program that needs such a function ends with 'undefined "
               "symbol', or does not start",
               version_text(newest), loader.absent_function, version_text(loader.absent_since)),
           os::is_windows
               ? "Update the display driver, which brings a newer OpenCL.dll."
               : "Install a newer loader, and remove any older one that LD_LIBRARY_PATH names.",
           Severity::note})};
}

Results check_cxx_runtime(const Inquiry& inquiry, const Driver& driver) {
  const auto devices = driver.alone.device_names().size();
  if (devices == 0 || !driver.alone.deaths.empty()) return {};
  const Check check{"setup.libstdcxx", "C++ programs see the devices that C programs see",
                    driver.name()};
  const auto own = own_cxx_runtime(inquiry, driver);
  if (own.empty()) return {check.passed("it brings no C++ runtime of its own")};

  // A C++ program has loaded the system's before it opens any driver.
  auto setup = inquiry.setup_for(driver.library);
  setup.environment = {{"LD_PRELOAD", inquiry.loader.cxx_runtime + ":" + variable("LD_PRELOAD")}};
  const auto in_cxx = glance(setup);
  if (in_cxx.device_names().size() >= devices)
    return {check.passed("it also works with the system's libstdc++")};
  const Problem problem{
      text::format(
          "C programs such as clinfo see its device, but C++ programs do not: it needs its own "
          "libstdc++, and they have already loaded the system's ({})",
          inquiry.loader.cxx_runtime),
      "Link your program with -static-libstdc++, or start it with the driver's:\nexport "
      "LD_PRELOAD=" +
          shell_word(own)};
  auto result =
      in_cxx.deaths.empty() ? check.failed(problem) : check.failed(problem, in_cxx.deaths.front());
  if (result.log.empty()) result.log = in_cxx.loaded.library_error;
  return {result};
}

}  // namespace clprobe
