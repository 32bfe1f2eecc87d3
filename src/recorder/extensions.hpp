#pragma once

#include "recorder/driver.hpp"

namespace clprobe::recorder {

// What the program is to call in place of the function of an extension that it has looked up.
void* hook_for_extension(Driver& driver, std::string_view name, void* function);

}  // namespace clprobe::recorder
