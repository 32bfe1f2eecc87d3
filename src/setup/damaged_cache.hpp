#pragma once

#include <optional>

#include "setup/inquiry.hpp"

namespace clprobe {

// Where PoCL keeps compiled kernels.
std::string pocl_cache_folder();

// PoCL trusts whatever it finds there, so that a file cut short by a crash or a full disk breaks
// one program for good. None if no driver uses that cache.
std::optional<Result> check_pocl_cache(const Inquiry& inquiry);

}  // namespace clprobe
