#pragma once

#include <vector>

#include "os/inspection.hpp"
#include "setup/inquiry.hpp"

// On Windows nothing hides a driver from the loader. So each driver that an entry names is called
// without it, and the loader serves only for platforms that come from elsewhere.
namespace clprobe {

// Those of OCL_ICD_FILENAMES, which have its name as their key, and those of the registry.
std::vector<os::Registration> windows_entries();

// Those of the entries that are switched on.
std::vector<Driver> windows_drivers();

// Once each has been looked at alone, with the loader as the last: keeps the drivers that have a
// platform, in the loader's order, and leaves the loader only the platforms that none of them has.
void share_out_platforms(Inquiry& inquiry);

// If the loader has not loaded the library, a worker tries to. Throws Interrupted.
Result check_windows_entry(const Inquiry& inquiry, const os::Registration& entry);

}  // namespace clprobe
