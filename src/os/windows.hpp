#pragma once

// What the files for Windows share. Nothing else includes it.
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace clprobe::os::windows {

inline std::wstring wide(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
  return result;
}

inline std::string narrow(std::wstring_view text) {
  std::string result(text.size() * 3, '\0');
  result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                    result.data(), static_cast<int>(result.size()), nullptr,
                                    nullptr));
  return result;
}

inline std::vector<std::wstring> environment() {
  std::vector<std::wstring> entries;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* at = block; *at != L'\0'; at += entries.back().size() + 1) {
    entries.emplace_back(at);
  }
  FreeEnvironmentStringsW(block);
  return entries;
}

inline std::system_error last_error(const std::string& what) {
  return {static_cast<int>(GetLastError()), std::system_category(), what};
}

struct Close {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Close>;

// Windows has two values for "no handle". This throws for either.
inline Handle owned(HANDLE handle, const std::string& what) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) throw last_error(what);
  return Handle(handle);
}

// The longest path, variable or command line.
constexpr DWORD longest_text = 32768;

}  // namespace clprobe::os::windows
