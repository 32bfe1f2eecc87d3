#pragma once

#include <string>
#include <vector>

#include "setup/inquiry.hpp"

// Drivers that are on the machine, and that the loader is not led to.
namespace clprobe {

// Those registered in a folder that this loader does not read.
Results check_other_folders(const Inquiry& inquiry);

struct StrayDriver {
  std::string description;
  std::string library;
  std::string icd_name;
};
// The known drivers among the installed libraries that are not like any of those registered.
std::vector<StrayDriver> stray_drivers(const text::Strings& installed,
                                       const text::Strings& registered);

// Those registered nowhere. It tries each in a worker, and so throws Interrupted.
Results check_unregistered(const Inquiry& inquiry);

}  // namespace clprobe
