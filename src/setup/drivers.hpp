#pragma once

#include <string>
#include <vector>

#include "text/strings.hpp"

namespace clprobe {

struct Driver {
  std::string icd;      // the file that names it, or "" if it was named directly
  std::string library;  // "" if the file names none
};

// Those that this machine's folders and variables register, in a stable order.
std::vector<Driver> registered_drivers();

// From .icd files, folders of them, and driver libraries. Throws InputError if one is missing.
std::vector<Driver> drivers_at(const text::Strings& paths);

}  // namespace clprobe
