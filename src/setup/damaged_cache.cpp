#include "setup/damaged_cache.hpp"

#include <algorithm>
#include <cstring>

#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "setup/environment.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// PoCL spells a program's hash with these letters, in the names of two nested folders.
bool is_part_of_a_hash(const std::string& path) {
  return os::file_name(path).find_first_not_of("ABCDEFGHIJKLMNOP") == std::string::npos;
}

// An ELF file ends with its table of sections, whose place a 64-bit one gives at byte 40.
bool is_whole_library(const std::string& path) {
  const auto header = os::peek(path, 64);
  if (header.size() < 64 || !header.starts_with("\177ELF")) return os::is_macos && !header.empty();
  std::uint64_t table = 0;
  std::uint16_t sections = 0;
  std::memcpy(&table, &header[40], sizeof table);
  std::memcpy(&sections, &header[60], sizeof sections);
  return header[4] != 2 || table + std::uint64_t{64} * sections <= os::file_size(path);
}

// LLVM's bitcode, bare or wrapped.
bool is_bitcode(const std::string& path) {
  return text::has({"BC\xC0\xDE", "\xDE\xC0\x17\x0B"}, os::peek(path, 4));
}

// The folders go: hash, hash, kernel, group size.
void find_damage(const std::string& folder, int depth, text::Strings& damaged) {
  for (const auto& path : os::unsorted_entries(folder)) {
    if (depth < 2 && !is_part_of_a_hash(path)) continue;
    const bool is_program = depth == 2 && os::file_name(path) == "program.bc";
    const bool is_kernel = depth == 4 && path.ends_with(".so");
    if (is_program || is_kernel) {
      if (!(is_program ? is_bitcode(path) : is_whole_library(path))) damaged.push_back(path);
    } else if (depth < 4) {
      find_damage(path, depth + 1, damaged);
    }
  }
}

bool is_a_pocl_with_devices(const Driver& driver) {
  const auto& platforms = driver.alone.found.platforms;
  return std::any_of(platforms.begin(), platforms.end(), [](const FoundPlatform& platform) {
    const auto version = text::lower(Claims(platform.info).text("CL_PLATFORM_VERSION"));
    return text::contains(version, "pocl") && !platform.devices.empty();
  });
}

}  // namespace

std::string pocl_cache_folder() {
  if (const auto chosen = os::environment_variable("POCL_CACHE_DIR")) return *chosen;
  const auto caches = variable("XDG_CACHE_HOME");
  return (caches.empty() ? os::home_folder() + "/.cache" : caches) + "/pocl";
}

bool uses_pocl_cache(const Inquiry& inquiry) {
  const auto& drivers = inquiry.registry.drivers;
  return !os::is_windows && variable("POCL_KERNEL_CACHE") != "0" &&
         std::any_of(drivers.begin(), drivers.end(), is_a_pocl_with_devices);
}

Result check_pocl_cache() {
  const auto folder =
      pocl_cache_folder() + (os::environment_variable("POCL_CACHE_DIR") ? "" : "/kcache");
  const Check check{"setup.cache", "the files in PoCL's cache are whole", folder};
  text::Strings damaged;
  find_damage(folder, 0, damaged);
  if (damaged.empty()) return check.passed("no file in it is empty or cut short");
  return check.failed(
      {text::format("PoCL's cache has {} that {} empty or cut short, such as {}. A program that "
                    "needs one fails. clprobe's probes get an empty cache instead",
                    text::counted(damaged.size(), "file"), damaged.size() == 1 ? "is" : "are",
                    os::file_name(*std::min_element(damaged.begin(), damaged.end()))),
       "Empty the cache, and PoCL compiles again what it needs:\nrm -r " + shell_word(folder) +
           "/[A-P][A-P]"});
}

}  // namespace clprobe
