#include <algorithm>
#include <array>
#include <atomic>

#include "os/windows.hpp"
#include "recorder/native.hpp"
#include "recorder/process_hooks_windows.hpp"

namespace clprobe::recorder::native {
namespace {

using os::windows::Handle;

// A path in a kernel's source or options may be in the system's code page.
std::wstring wide_path(const std::string& path) {
  std::wstring result(path.size(), L'\0');
  const auto size = static_cast<int>(path.size());
  const auto convert = [&](UINT code_page) {
    return MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, path.data(), size, result.data(),
                               size);
  };
  const auto length = convert(CP_UTF8);
  result.resize(length > 0 ? length : convert(CP_ACP));
  return result;
}

// From a function that fills a buffer, and returns the length.
std::string path_from(const auto& fill) {
  std::wstring room(os::windows::longest_text, L'\0');
  room.resize(fill(room.data(), os::windows::longest_text));
  auto path = os::windows::narrow(room);
  std::replace(path.begin(), path.end(), '\\', '/');
  if (path.starts_with("//?/UNC/")) return "//" + path.substr(8);
  return path.starts_with("//?/") ? path.substr(4) : path;
}

std::string path_of_module(HMODULE module) {
  return path_from(
      [&](wchar_t* room, DWORD size) { return GetModuleFileNameW(module, room, size); });
}

// Null if it fails, as it does for a folder.
Handle open(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING) {
  HANDLE file = CreateFileW(wide_path(path).c_str(), access,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            disposition, FILE_ATTRIBUTE_TEMPORARY, nullptr);
  return Handle(file != INVALID_HANDLE_VALUE ? file : nullptr);
}

// The file grows to that size, or this fails.
char* map(const Handle& file, std::uint64_t size) {
  const Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READWRITE,
                                          static_cast<DWORD>(size >> 32U), static_cast<DWORD>(size),
                                          nullptr));
  if (mapping == nullptr) return nullptr;
  return static_cast<char*>(MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, size));
}

std::size_t readable_part_of(const Piece& piece) {
  const auto* start = static_cast<const char*>(piece.start);
  std::size_t size = 0;
  MEMORY_BASIC_INFORMATION region{};
  // Reading a guard page would use it up.
  while (size < piece.size && VirtualQuery(start + size, &region, sizeof region) != 0 &&
         region.State == MEM_COMMIT && (region.Protect & (PAGE_GUARD | PAGE_NOACCESS)) == 0)
    size = static_cast<const char*>(region.BaseAddress) + region.RegionSize - start;
  return std::min(size, piece.size);
}

}  // namespace

std::int32_t process_id() { return static_cast<std::int32_t>(GetCurrentProcessId()); }

bool is_forked() { return false; }

void call_at_exit(void (*function)(int status)) { exit_listener = function; }

std::uint64_t rough_milliseconds() { return GetTickCount64(); }

std::vector<std::string> variables() {
  std::vector<std::string> all;
  for (const auto& entry : os::windows::environment()) all.push_back(os::windows::narrow(entry));
  return all;
}

std::string program_path() { return path_of_module(nullptr); }

std::string library_path_at(const void* address) {
  const HMODULE module = os::windows::module_holding(address);
  return module != nullptr && module != GetModuleHandleW(nullptr) ? path_of_module(module) : "";
}

std::string working_folder() {
  return path_from([](wchar_t* room, DWORD size) { return GetCurrentDirectoryW(size, room); });
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || path.find(':') == 1;
}

std::optional<std::string> real_path_of_file(const std::string& path) {
  const auto file = open(path, FILE_READ_ATTRIBUTES);
  if (file == nullptr || GetFileType(file.get()) != FILE_TYPE_DISK) return std::nullopt;
  const auto real = path_from([&](wchar_t* room, DWORD size) {
    return GetFinalPathNameByHandleW(file.get(), room, size, 0);
  });
  // Some RAM disks cannot tell.
  return real.empty() ? path : real;
}

std::string read_file(const std::string& path, std::size_t limit) {
  std::string content;
  const auto file = open(path, GENERIC_READ);
  std::array<char, 4096> chunk{};
  for (DWORD count = 0; file != nullptr && content.size() < limit;) {
    const auto wanted = static_cast<DWORD>(std::min(chunk.size(), limit - content.size()));
    if (ReadFile(file.get(), chunk.data(), wanted, &count, nullptr) == 0 || count == 0) break;
    content.append(chunk.data(), count);
  }
  return content;
}

// A file that is mapped cannot be deleted, but it can give up its name.
void remove_file(const std::string& path) {
  static std::atomic<std::uint64_t> removed;
  const auto aside =
      wide_path(path + "." + std::to_string(process_id()) + "-" + std::to_string(removed++));
  // clprobe may be reading it at this moment.
  constexpr int attempts = 100;
  for (int attempt = 0; MoveFileW(wide_path(path).c_str(), aside.c_str()) == 0; ++attempt) {
    if (GetLastError() != ERROR_SHARING_VIOLATION || attempt == attempts) return;
    Sleep(1);
  }
  DeleteFileW(aside.c_str());
}

std::optional<std::uint64_t> free_space(const std::string& folder) {
  ULARGE_INTEGER space{};
  if (GetDiskFreeSpaceExW(wide_path(folder).c_str(), &space, nullptr, nullptr) == 0)
    return std::nullopt;
  return space.QuadPart;
}

char* map_file(const std::string& path, std::size_t size) {
  const auto file = open(path, GENERIC_READ | GENERIC_WRITE);
  return file != nullptr ? map(file, size) : nullptr;
}

char* create_and_map_file(const std::string& path, std::size_t size) {
  const auto file = open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW);
  if (file == nullptr) return nullptr;
  char* start = map(file, size);
  if (start == nullptr) remove_file(path);
  return start;
}

void unmap_file(char* start, std::size_t /*size*/) { UnmapViewOfFile(start); }

// Windows makes no hole in a file while it is mapped.
bool free_pages_of_file(char* /*start*/, std::size_t /*size*/) { return false; }

std::size_t page_size() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;
}

bool make_page_writable(void* page) {
  DWORD before = 0;
  return VirtualProtect(page, 1, PAGE_READWRITE, &before) != 0;
}

std::ptrdiff_t read_pieces(std::span<const Piece> pieces, Piece target) {
  std::ptrdiff_t count = 0;
  for (const auto& piece : pieces) {
    const auto size = readable_part_of(piece);
    if (size > 0 && ReadProcessMemory(GetCurrentProcess(), piece.start,
                                      static_cast<char*>(target.start) + count, size, nullptr) == 0)
      return -1;
    count += static_cast<std::ptrdiff_t>(size);
    if (size < piece.size) break;
  }
  return count;
}

std::vector<WritableRange> writable_ranges() {
  std::vector<WritableRange> ranges;
  MEMORY_BASIC_INFORMATION region{};
  for (std::uintptr_t at = 0;
       VirtualQuery(reinterpret_cast<void*>(at), &region, sizeof region) != 0;
       at += region.RegionSize) {
    if (region.State == MEM_COMMIT && region.Type != MEM_MAPPED &&
        (region.Protect == PAGE_READWRITE || region.Protect == PAGE_WRITECOPY))
      ranges.push_back({at, region.RegionSize, false});
  }
  return ranges;
}

}  // namespace clprobe::recorder::native
