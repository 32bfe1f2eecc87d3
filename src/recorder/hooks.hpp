#pragma once

#include "recorder/driver.hpp"

namespace clprobe::recorder {

// From now on the driver's calls pass through the recorder.
void install_hooks(Driver& driver);

// What a loader is to call in place of the driver's function of this name.
void* hook_for(Driver& driver, std::string_view name, void* function);

// The same for a function that the program has looked up.
void* hook_for_program(Driver& driver, std::string_view name, void* function);

}  // namespace clprobe::recorder
