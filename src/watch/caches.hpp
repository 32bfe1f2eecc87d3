#pragma once

#include <cstdint>

#include "model/result.hpp"
#include "os/inspection.hpp"
#include "text/strings.hpp"
#include "watch/processes.hpp"

// A program that loads its kernels from a cache never shows their source.
namespace clprobe::watch {

enum class Caches : std::uint8_t {
  kept,
  off_in_libraries,
  hidden,  // also those of the program itself
};

inline constexpr bool can_hide_caches = !os::is_windows;

// For the command. What it then caches goes under `scratch`, and no file of the user's is touched.
Variables variables_for(Caches caches, const std::string& scratch);
// The existing caches that no variable moves, and that the command is to find empty.
text::Strings folders_to_cover(Caches caches, const text::Strings& command);

// Says what was done.
Result describe_caches(Caches caches, bool has_used_binaries);

// The words that have started clprobe, changed so that they get the source.
std::string command_for_source(text::Strings words);

}  // namespace clprobe::watch
