#pragma once

#include <string_view>

#include "os/windows.hpp"

// The ICD loader of a process on Windows. No variable makes it load the recorder in place of the
// drivers, so there the recorder stands between the program and the loader.
namespace clprobe::recorder {

// If the module is the first loader in the process, this diverts its functions and returns true.
bool adopt_if_loader(HMODULE module);
void note_unloaded(HMODULE module);
// It is the loader, or a driver or a layer that the loader is now loading.
bool belongs_to_loader(HMODULE module);

// The program has got a function from GetProcAddress().
void note_look_up(HMODULE module, std::string_view name);

}  // namespace clprobe::recorder
