#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Between clprobe's UTF-8 paths and the system's own.
namespace clprobe::os {

inline std::filesystem::path native(std::string_view path) {
  return std::u8string(path.begin(), path.end());
}

inline std::string utf8(const std::filesystem::path& path) {
  const auto string = path.u8string();
  return {string.begin(), string.end()};
}

}  // namespace clprobe::os
