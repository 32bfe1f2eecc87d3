#include "runner/driver_settings.hpp"

#include "opencl/claims.hpp"
#include "os/system.hpp"

namespace clprobe {

std::optional<os::EnvironmentChange> setting_worth_trying(const Target& target) {
  const Claims claims(target.open.device.info);
  if (!claims.lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU")) return std::nullopt;
  const auto maker = text::lower(claims.text("CL_DEVICE_VERSION"));
  std::optional<os::EnvironmentChange> setting;
  if (text::contains(maker, "pocl")) {
    setting = {"POCL_WORK_GROUP_METHOD", "cbs"};
  } else if (claims.text("CL_DEVICE_VENDOR").starts_with("Intel")) {
    setting = {"CL_CONFIG_USE_VECTORIZER", "False"};
  }
  return setting && !os::environment_variable(setting->name) ? setting : std::nullopt;
}

bool is_about_work_groups(const Probe& probe) {
  return text::has({"workitem", "barrier", "algorithms", "fuzz"}, area_of(probe.id));
}

}  // namespace clprobe
