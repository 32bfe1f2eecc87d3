#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the system can tell about itself and this process. Each answer is empty if it is not known.
namespace clprobe::os {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif
#ifdef __APPLE__
inline constexpr bool is_macos = true;
#else
inline constexpr bool is_macos = false;
#endif

struct SystemFacts {
  std::string name;    // "Debian GNU/Linux 12 (bookworm)"
  std::string kernel;  // "Linux 6.1.0"
  std::string architecture;
  std::string cpu;
};
SystemFacts system_facts();

// The paths of shared libraries in this process.
std::string library_holding(const void* address);
std::vector<std::string> loaded_libraries();

// Whether this user may both read and write a file, a folder or a device.
bool may_use(const std::string& path);
std::string owning_group(const std::string& path);

// A value in the Windows registry that names an OpenCL driver.
struct Registration {
  std::string key;
  std::string library;
  bool belongs_to_adapter = false;           // and so to its display driver
  std::optional<std::uint32_t> setting = 0;  // 0 means on. None if it is of the wrong type
};
std::vector<Registration> driver_registrations();
// The same for layers, whose setting is their place in the order.
std::vector<Registration> layer_registrations();

}  // namespace clprobe::os
