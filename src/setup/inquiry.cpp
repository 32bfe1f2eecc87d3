#include "setup/inquiry.hpp"

#include <algorithm>

#include "opencl/loader.hpp"

namespace clprobe {

WorkerSetup Inquiry::setup_for(const std::string& library) const {
  if (is_the_loader(library)) return {.loader = settings.loader, .timeout = settings.timeout};
  return {.libraries = {library},
          .loader = loader.takes_icd_files() ? settings.loader : no_loader,
          .timeout = settings.timeout};
}

bool Inquiry::has_device() const {
  return std::any_of(registry.drivers.begin(), registry.drivers.end(),
                     [](const Driver& driver) { return !driver.alone.device_names().empty(); });
}

}  // namespace clprobe
