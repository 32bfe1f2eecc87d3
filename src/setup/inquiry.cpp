#include "setup/inquiry.hpp"

#include <algorithm>

namespace clprobe {

WorkerSetup Inquiry::setup_for(const std::string& library) const {
  return {.libraries = loader.takes_icd_files() ? text::Strings{library} : text::Strings(),
          .loader = settings.loader,
          .timeout = settings.timeout};
}

bool Inquiry::has_device() const {
  return std::any_of(registry.drivers.begin(), registry.drivers.end(),
                     [](const Driver& driver) { return !driver.alone.device_names().empty(); });
}

}  // namespace clprobe
