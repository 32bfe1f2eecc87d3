#include "setup/cures.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "os/inspection.hpp"
#include "os/system.hpp"
#include "probe/catalog.hpp"
#include "setup/damaged_cache.hpp"
#include "setup/driver_checks.hpp"
#include "setup/environment.hpp"
#include "setup/hardware.hpp"
#include "setup/known_messages.hpp"
#include "setup/shell_commands.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

struct Cure {
  os::EnvironmentChange change;
  std::string cause;
  bool mends_a_fault = false;  // and does not merely switch on what is off by default
  std::string command = {};    // if it is not simply the change
};

std::string state_of(const std::string& name) {
  return os::environment_variable(name) ? text::format("{} is '{}'", name, shown_variable(name))
                                        : name + " is not set";
}

void add_rusticl_cures(std::vector<Cure>& cures) {
  constexpr std::array<std::pair<const char*, const char*>, 6> mesa_drivers{
      {{"i915", "iris"},
       {"xe", "iris"},
       {"amdgpu", "radeonsi"},
       {"radeon", "radeonsi"},
       {"radeon", "r600"},
       {"nouveau", "nouveau"}}};
  const auto hardware = read_hardware("");
  text::Strings names;
  for (const auto& gpu : hardware.gpus) {
    for (const auto& [kernel_driver, name] : mesa_drivers) {
      if (gpu.kernel_driver == kernel_driver && !text::has(names, name)) names.emplace_back(name);
    }
  }
  // GPUs that are not on a PCI bus.
  if (names.empty() && !hardware.nodes.empty()) names.emplace_back("panfrost,freedreno,asahi,v3d");
  names.emplace_back("llvmpipe");
  for (const auto& name : names) {
    cures.push_back({{"RUSTICL_ENABLE", name},
                     "rusticl uses only the Mesa drivers that it is told to, and " +
                         state_of("RUSTICL_ENABLE")});
  }
}

Cure pocl_cache_cure(const std::string& empty_folder) {
  const bool is_chosen = os::environment_variable("POCL_CACHE_DIR").has_value();
  return {{"POCL_CACHE_DIR", empty_folder},
          "PoCL cannot use its cache folder (" +
              (is_chosen ? state_of("POCL_CACHE_DIR") : pocl_cache_folder()) + ")",
          true,
          "export POCL_CACHE_DIR=\"$(mktemp -d)\""};
}

std::vector<Cure> cures_for(const Driver& driver, const std::string& empty_folder) {
  auto names = driver.library;
  for (const auto& platform : driver.alone.found.platforms) names += " " + to_text(platform.info);
  const auto is = [&](std::string_view name) { return text::contains(text::lower(names), name); };

  std::vector<Cure> cures;
  for (const auto* name :
       {"POCL_DEVICES", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}) {
    if (os::environment_variable(name))
      cures.push_back({{name, std::nullopt}, state_of(name) + ", which hides it"});
  }
  if (os::is_windows) return cures;
  if (is("rusticl")) add_rusticl_cures(cures);
  if (is("clover"))
    cures.push_back({{"LP_CL", "1"}, "Clover finds no GPU, and uses the CPU only if told to"});
  if (is("pocl")) cures.push_back(pocl_cache_cure(empty_folder));
  std::erase_if(cures, [](const Cure& cure) {
    return os::environment_variable(cure.change.name) == cure.change.value;
  });
  return cures;
}

std::string command_for(const Cure& cure) {
  const auto& [name, value] = cure.change;
  if (!cure.command.empty()) return cure.command;
  return value ? "export " + name + "=" + shell_word(*value) : command_to_unset(name);
}

std::string what_is_lacking(const Found& found) {
  if (!found.platforms_error.empty()) return "it lists no platform: " + found.platforms_error;
  if (found.platforms.empty()) return "it loads, but offers no platform";
  const auto& platform = found.platforms.front();
  return text::format("its platform {} has no device{}",
                      Claims(platform.info).text("CL_PLATFORM_NAME"),
                      platform.devices_error.empty() ? "" : " (" + platform.devices_error + ")");
}

std::optional<Problem> try_cures(const Inquiry& inquiry, const Driver& driver) {
  const os::TemporaryFolder empty;
  for (const auto& cure : cures_for(driver, empty.path())) {
    auto setup = inquiry.setup_for(driver.library);
    setup.environment = {cure.change};
    const auto cured = glance(setup);
    if (!cured.deaths.empty()) break;
    if (cured.device_names().empty()) continue;
    return Problem{what_is_lacking(driver.alone.found) + ": " + cure.cause,
                   text::format("This brought up {}:\n{}", text::join(cured.device_names(), ", "),
                                command_for(cure)),
                   cure.mends_a_fault ? Severity::hazard : inquiry.severity_of_absence()};
  }
  return std::nullopt;
}

bool runs_a_kernel(const Target& target) {
  return ProcessWorker(target).run({std::string(smoke_test_id)}).passed();
}

}  // namespace

Results check_devices(const Inquiry& inquiry, const Driver& driver) {
  if (!is_sound(inquiry, driver)) return {};
  const Check check{"setup.devices", "the driver has a device", driver.name()};
  const auto devices = driver.alone.device_names();
  if (!devices.empty()) return {check.passed(text::join(devices, ", "))};
  if (inquiry.settings.effort == Effort::least && inquiry.has_device()) {
    return {check.skipped("it has no device, and 'clprobe doctor' tries to find out why")};
  }
  const auto known =
      explain_message(what_is_lacking(driver.alone.found) + "\n" + driver.alone.output);
  const auto* usual =
      os::is_macos ? "That is normal without hardware for this driver, as in a virtual machine."
                   : "That is normal without hardware for this driver. If there is some, check "
                     "that its kernel module is loaded, and is of the driver's version.";
  auto result = check.failed(
      try_cures(inquiry, driver)
          .value_or(Problem{what_is_lacking(driver.alone.found), known.empty() ? usual : known,
                            inquiry.severity_of_absence()}));
  result.step = "discovery";
  result.log = text::as_log(driver.alone.output);
  return {result};
}

std::optional<Problem> unusable_cache(const Target& target) {
  const auto version = Claims(target.open.device.info).text("CL_DEVICE_VERSION");
  if (os::is_windows || !text::contains(text::lower(version), "pocl")) return std::nullopt;
  const os::TemporaryFolder empty;
  const auto cure = pocl_cache_cure(empty.path());
  auto cured = target;
  cured.setup.environment = {cure.change};
  // A fault that comes and goes must not pass for cured.
  if (!runs_a_kernel(cured) || runs_a_kernel(target)) return std::nullopt;
  return Problem{cure.cause, "With an empty one, a kernel ran:\n" + command_for(cure)};
}

}  // namespace clprobe
