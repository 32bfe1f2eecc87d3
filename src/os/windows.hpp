#pragma once

// What the files for Windows share. The recorder uses only what is defined here.
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "os/process.hpp"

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

// To and from the types of functions.
template <class To, class From>
To function_cast(From function) {
  return reinterpret_cast<To>(reinterpret_cast<void*>(function));
}

// Null if there is none.
inline HMODULE module_holding(const void* address) {
  constexpr DWORD by_address =
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  HMODULE module = nullptr;
  if (address != nullptr) GetModuleHandleExW(by_address, static_cast<LPCWSTR>(address), &module);
  return module;
}

// The words of a command line after the program's name.
std::vector<std::string> arguments_in(const std::wstring& line);
std::wstring environment_block(const std::vector<EnvironmentChange>& changes);
ExitStatus status_of(DWORD code);
// Of an InheritedFolder.
Handle job_for_heirs_of(const std::string& folder);

// While it lives, the console is as it was before prepare_console().
struct ConsoleAsFound {
  ConsoleAsFound();
  ~ConsoleAsFound();
};

}  // namespace clprobe::os::windows
