#include "os/system.hpp"
#include "os/windows.hpp"
// These need windows.h.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <thread>

#include "os/files.hpp"

namespace clprobe::os {
namespace {

HANDLE handle_of(std::FILE* stream) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

struct ConsoleState {
  UINT code_page = GetConsoleOutputCP();
  std::map<HANDLE, DWORD> modes;

  ConsoleState() {
    for (HANDLE stream : {handle_of(stdout), handle_of(stderr)}) {
      if (DWORD mode = 0; GetConsoleMode(stream, &mode) != 0) modes[stream] = mode;
    }
  }
  void restore() const {
    SetConsoleOutputCP(code_page);
    for (const auto& [stream, mode] : modes) SetConsoleMode(stream, mode);
  }
};

const ConsoleState& console_as_found() {
  static const ConsoleState found;
  return found;
}

void adapt_console() {
  for (const auto& [stream, mode] : console_as_found().modes)
    SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  SetConsoleOutputCP(CP_UTF8);
}

}  // namespace

std::vector<std::string> windows::arguments_in(const std::wstring& line) {
  int count = 0;
  wchar_t** words = CommandLineToArgvW(line.c_str(), &count);
  std::vector<std::string> result;
  for (int i = 1; i < count; ++i) result.push_back(narrow(words[i]));
  LocalFree(words);
  return result;
}

std::vector<std::string> command_line(int /*count*/, char** /*words*/) {
  return windows::arguments_in(GetCommandLineW());
}

void prepare_console() {
  adapt_console();
  std::atexit([] { console_as_found().restore(); });
  // A report has the same bytes on every system.
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

windows::ConsoleAsFound::ConsoleAsFound() { console_as_found().restore(); }
windows::ConsoleAsFound::~ConsoleAsFound() { adapt_console(); }

std::optional<std::string> environment_variable(const std::string& name) {
  const wchar_t* value = _wgetenv(windows::wide(name).c_str());
  if (value == nullptr) return std::nullopt;
  return windows::narrow(value);
}

void set_environment_variable(const std::string& name, const std::optional<std::string>& value) {
  _wputenv_s(windows::wide(name).c_str(), windows::wide(value.value_or("")).c_str());
}

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (const auto& entry : windows::environment()) entries.push_back(windows::narrow(entry));
  return entries;
}

std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

std::string home_folder() { return environment_variable("USERPROFILE").value_or(""); }

std::string user_name() { return environment_variable("USERNAME").value_or(""); }

std::string host_name() { return environment_variable("COMPUTERNAME").value_or(""); }

std::optional<std::size_t> terminal_columns(std::FILE* stream) {
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  // A console that would show escape sequences as text counts as a file.
  if (GetConsoleMode(handle_of(stream), &mode) == 0 ||
      (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0 ||
      GetConsoleScreenBufferInfo(handle_of(stream), &screen) == 0) {
    return std::nullopt;
  }
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

// MinGW's C library is msvcrt, and most drivers' is ucrtbase.
void flush_all_streams() {
  std::fflush(nullptr);
  const HMODULE library = GetModuleHandleW(L"ucrtbase.dll");
  const auto flush = library != nullptr ? GetProcAddress(library, "fflush") : nullptr;
  if (flush != nullptr) windows::function_cast<int (*)(void*)>(flush)(nullptr);
}

std::string process_id_space() { return host_name(); }

std::uint64_t process_id() { return GetCurrentProcessId(); }

bool is_running(std::uint64_t id) {
  const HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id));
  if (process == nullptr) return GetLastError() != ERROR_INVALID_PARAMETER;
  return WaitForSingleObject(windows::Handle(process).get(), 0) == WAIT_TIMEOUT;
}

// Windows' own fopen() does not know "x".
std::FILE* open_uninherited(const std::string& path, const char* mode) {
  const std::string_view letters = mode;
  const bool creates = letters.starts_with('w');
  int flags = _O_BINARY | _O_NOINHERIT;
  if (creates) flags |= _O_WRONLY | _O_CREAT | (letters.ends_with('x') ? _O_EXCL : _O_TRUNC);
  if (letters.starts_with('a')) flags |= _O_WRONLY | _O_CREAT | _O_APPEND;
  if (letters.starts_with("r+")) flags |= _O_RDWR;
  const int descriptor = _wopen(windows::wide(path).c_str(), flags, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, creates ? "wb" : mode);
}

bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

// The size that a folder lists for a file lags behind while the file is open.
std::uint64_t file_size(const std::string& path) {
  HANDLE file = CreateFileW(windows::wide(path).c_str(), FILE_READ_ATTRIBUTES,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            OPEN_EXISTING, 0, nullptr);
  if (file == INVALID_HANDLE_VALUE) return 0;
  LARGE_INTEGER size{};
  GetFileSizeEx(windows::Handle(file).get(), &size);
  return static_cast<std::uint64_t>(size.QuadPart);
}

}  // namespace clprobe::os
