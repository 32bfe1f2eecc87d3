#pragma once

#include "setup/inquiry.hpp"

namespace clprobe {

// Where PoCL keeps compiled kernels.
std::string pocl_cache_folder();

bool uses_pocl_cache(const Inquiry& inquiry);

// PoCL trusts whatever it finds there, so that a file cut short by a crash or a full disk breaks
// one program for good.
Result check_pocl_cache();

}  // namespace clprobe
