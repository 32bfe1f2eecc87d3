#pragma once

#include "os/windows.hpp"

// Has a new process load a library. The recorder does the same for the children of a program.
namespace clprobe::os::windows {

// From CreateProcess(). MinGW's headers lack its name.
constexpr DWORD elevation_required = 740;

inline bool is_of_own_architecture(HANDLE process) {
  BOOL has_32_bits = FALSE;
  if (IsWow64Process(process, &has_32_bits) != 0 && has_32_bits != 0) return false;
  // Windows 11 on Arm runs programs of two architectures with 64 bits. Only it knows this query.
  constexpr int machine_query = 9;
  const auto ask = function_cast<BOOL(WINAPI*)(HANDLE, int, void*, DWORD)>(
      GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "GetProcessInformation"));
  struct {
    USHORT machine;
    USHORT reserved;
    DWORD attributes;
  } answer{};
  return ask == nullptr || ask(process, machine_query, &answer, sizeof answer) == 0 ||
         answer.machine == IMAGE_FILE_MACHINE_AMD64;
}

// The process is suspended, and of this one's architecture. Its first thread will load the library
// after those that the program imports, and before the program's own code. It goes on if that
// fails.
inline void inject(const PROCESS_INFORMATION& child, const std::string& library) {
  const auto path = wide(library);
  const auto size = (path.size() + 1) * sizeof(wchar_t);
  void* copy =
      VirtualAllocEx(child.hProcess, nullptr, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (copy == nullptr || WriteProcessMemory(child.hProcess, copy, path.c_str(), size, nullptr) == 0)
    return;
  // The system's libraries have the same addresses in every process.
  const auto load = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
  QueueUserAPC(function_cast<PAPCFUNC>(load), child.hThread, reinterpret_cast<ULONG_PTR>(copy));
}

}  // namespace clprobe::os::windows
