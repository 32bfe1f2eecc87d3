#pragma once

#include <string_view>
#include <vector>

#include "os/windows.hpp"

// Diverts the calls that the modules of this process make to each other. No code is changed: only
// the addresses that modules import, or ask GetProcAddress() for.
namespace clprobe::recorder {

using os::windows::function_cast;

// Only under the lock of Windows' own loader, as in DllMain().
void divert(void* function, void* replacement);
void forget_diversions_from(HMODULE module);
void apply_diversions_to(HMODULE module);

// The address itself, unless it is diverted.
void* diverted(void* address);

std::vector<HMODULE> loaded_modules();
// Unlike GetProcAddress() it never starts the module. Null if that only forwards the name.
void* exported_by(HMODULE module, std::string_view name);

}  // namespace clprobe::recorder
