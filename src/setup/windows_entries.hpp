#pragma once

#include <vector>

#include "os/inspection.hpp"
#include "setup/inquiry.hpp"

// On Windows nothing hides a driver from the loader. So all devices are found through it at once,
// and each entry that names a driver is checked apart from that.
namespace clprobe {

// Those of OCL_ICD_FILENAMES, which have its name as their key, and those of the registry.
std::vector<os::Registration> windows_entries();

// If the loader has not loaded the library, a worker tries to. Throws Interrupted.
Result check_windows_entry(const Inquiry& inquiry, const os::Registration& entry);

}  // namespace clprobe
