// Where the recorder starts on Windows. It follows the modules that the process loads, the children
// that it starts, and its exit.
#include "recorder/process_hooks_windows.hpp"

#include "os/injection_windows.hpp"
#include "recorder/folder.hpp"
#include "recorder/host_call.hpp"
#include "recorder/imports_windows.hpp"
#include "recorder/loader_windows.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

HMODULE own_module;
// Programs get their functions from either, and the first passes calls on to the second.
std::array<HMODULE, 2> system_modules;

// Programs ask for the last error after the calls that are diverted here.
struct KeptError {
  DWORD error = GetLastError();
  ~KeptError() { SetLastError(error); }
};

template <class Function>
Function* divert_system_function(const char* name, Function* replacement) {
  Function* real = nullptr;
  for (const HMODULE module : system_modules) {
    const auto function = function_cast<Function*>(GetProcAddress(module, name));
    divert(function_cast<void*>(function), function_cast<void*>(replacement));
    if (real == nullptr) real = function;
  }
  return real;
}

void follow_child(const PROCESS_INFORMATION& child) {
  auto& coverage = board().coverage;
  if (!os::windows::is_of_own_architecture(child.hProcess)) {
    coverage.has_foreign_child = true;
    return;
  }
  ++coverage.children_started;
  os::windows::inject(child, native::library_path_at(own_module));
}

// CreateProcess() for one type of characters, with or without the token of a user.
template <class Char, class Startup, class... Token>
struct ProcessCreation {
  static BOOL WINAPI call(Token... token, const Char* program, Char* line,
                          SECURITY_ATTRIBUTES* of_process, SECURITY_ATTRIBUTES* of_thread,
                          BOOL inherits, DWORD flags, void* variables, const Char* folder,
                          Startup* startup, PROCESS_INFORMATION* child) {
    const BOOL has_started = real(token..., program, line, of_process, of_thread, inherits,
                                  flags | CREATE_SUSPENDED, variables, folder, startup, child);
    const KeptError kept;
    if (has_started != 0) {
      follow_child(*child);
      if ((flags & CREATE_SUSPENDED) == 0) ResumeThread(child->hThread);
    } else if (kept.error == os::windows::elevation_required) {
      // The shell then has a service start it.
      board().coverage.has_elevated_child = true;
    }
    return has_started;
  }

  static inline decltype(&call) real;

  static void take_over(const char* name) { real = divert_system_function(name, call); }
};

UINT(WINAPI* real_execute)(const char*, UINT);

// WinExec() reaches CreateProcess() through no import.
UINT WINAPI execute(const char* line, UINT window) {
  constexpr UINT has_started = 33;
  constexpr DWORD patience = 30000;
  STARTUPINFOA startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESHOWWINDOW,
                       .wShowWindow = static_cast<WORD>(window)};
  PROCESS_INFORMATION child{};
  std::string copy = line != nullptr ? line : "";
  if (ProcessCreation<char, STARTUPINFOA>::call(nullptr, copy.data(), nullptr, nullptr, FALSE, 0,
                                                nullptr, nullptr, &startup, &child) == 0)
    return real_execute(line, window);
  const auto await_window = function_cast<DWORD(WINAPI*)(HANDLE, DWORD)>(
      GetProcAddress(GetModuleHandleW(L"user32.dll"), "WaitForInputIdle"));
  if (await_window != nullptr) await_window(child.hProcess, patience);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return has_started;
}

FARPROC WINAPI look_up_function(HMODULE module, const char* name) {
  void* address = function_cast<void*>(GetProcAddress(module, name));
  const KeptError kept;
  if (address != nullptr && !IS_INTRESOURCE(name)) note_look_up(module, name);
  return function_cast<FARPROC>(diverted(address));
}

// The program's handlers have run. Later its other threads would be gone, perhaps with a lock.
void WINAPI exit_process(UINT status) {
  if (const auto listener = exit_listener.load()) listener(static_cast<int>(status));
  look_at_exit();
  ExitProcess(status);
}

void follow_module(HMODULE module) {
  const bool is_of_system = module == system_modules[0] || module == system_modules[1];
  if (module != own_module && !is_of_system && !belongs_to_loader(module))
    apply_diversions_to(module);
}

void follow_all_modules() {
  for (const HMODULE module : loaded_modules()) follow_module(module);
}

// What LdrRegisterDllNotification() tells of, which MinGW has no header for.
struct ModuleEvent {
  ULONG flags;
  const void* path;
  const void* name;
  HMODULE module;
};

// It hears of a module after its imports are filled in, and before its code runs.
void CALLBACK on_module_event(ULONG reason, const ModuleEvent* event, void* /*data*/) {
  constexpr ULONG is_loaded = 1;
  const KeptError kept;
  if (reason != is_loaded) return note_unloaded(event->module);
  if (adopt_if_loader(event->module)) return follow_all_modules();
  follow_module(event->module);
}

void enter_process(HMODULE module) {
  own_module = module;
  system_modules = {GetModuleHandleW(L"kernel32.dll"), GetModuleHandleW(L"kernelbase.dll")};
  using Register = LONG NTAPI(ULONG, decltype(&on_module_event), void*, void**);
  const auto listen = function_cast<Register*>(
      GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification"));
  void* cookie = nullptr;
  if (listen == nullptr || listen(0, on_module_event, nullptr, &cookie) != 0) return;
  divert_system_function("GetProcAddress", look_up_function);
  divert_system_function("ExitProcess", exit_process);
  real_execute = divert_system_function("WinExec", execute);
  ProcessCreation<wchar_t, STARTUPINFOW>::take_over("CreateProcessW");
  ProcessCreation<char, STARTUPINFOA>::take_over("CreateProcessA");
  ProcessCreation<wchar_t, STARTUPINFOW, HANDLE>::take_over("CreateProcessAsUserW");
  ProcessCreation<char, STARTUPINFOA, HANDLE>::take_over("CreateProcessAsUserA");
  for (const HMODULE loaded : loaded_modules()) adopt_if_loader(loaded);
  follow_all_modules();
  ++board().coverage.processes_entered;
}

}  // namespace
}  // namespace clprobe::recorder

extern "C" BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void* /*reserved*/) {
  if (reason == DLL_PROCESS_ATTACH) clprobe::recorder::enter_process(module);
  return TRUE;
}
