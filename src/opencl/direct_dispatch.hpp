#pragma once

#include <string>
#include <string_view>
#include <vector>

// Does an ICD loader's work, for where the loader cannot be made to show one driver alone.
namespace clprobe::direct_dispatch {

// The drivers of this process. As with a loader, the first clGetPlatformIDs loads them.
void use_drivers(std::vector<std::string> names);

// Null for a function that clprobe never calls.
void* function(std::string_view name);

}  // namespace clprobe::direct_dispatch
