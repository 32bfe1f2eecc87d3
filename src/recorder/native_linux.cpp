#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "recorder/native.hpp"

namespace clprobe::recorder::native {
namespace {

std::string resolved(const char* path) {
  std::array<char, PATH_MAX> room{};
  return realpath(path, room.data()) != nullptr ? room.data() : "";
}

// Closes the file.
char* map(int file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return start == MAP_FAILED ? nullptr : static_cast<char*>(start);
}

}  // namespace

std::int32_t process_id() { return getpid(); }

bool is_forked() {
  static bool is_child = false;
  [[maybe_unused]] static const int status =
      pthread_atfork(nullptr, nullptr, [] { is_child = true; });
  return is_child;
}

void call_at_exit([[maybe_unused]] void (*function)(int status)) {
#ifdef __GLIBC__
  on_exit([](int status, void* data) { reinterpret_cast<decltype(function)>(data)(status); },
          reinterpret_cast<void*>(function));
#endif
}

std::uint64_t rough_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1000 + now.tv_nsec / 1000000;
}

std::vector<std::string> variables() {
  std::vector<std::string> all;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    all.emplace_back(*entry);
  return all;
}

std::string program_path() { return resolved("/proc/self/exe"); }

std::string library_path_at(const void* address) {
  Dl_info info{};
  link_map* library = nullptr;
  if (dladdr1(address, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0) return "";
  return resolved(library->l_name);
}

std::string working_folder() {
  std::array<char, PATH_MAX> room{};
  return getcwd(room.data(), room.size()) != nullptr ? room.data() : "/";
}

bool is_absolute(std::string_view path) { return path.starts_with('/'); }

std::optional<std::string> real_path_of_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  auto real = resolved(path.c_str());
  return real.empty() ? std::nullopt : std::optional(std::move(real));
}

std::string read_file(const std::string& path, std::size_t limit) {
  std::string content;
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return content;
  std::array<char, 4096> chunk{};
  while (const auto count =
             std::fread(chunk.data(), 1, std::min(chunk.size(), limit - content.size()), file))
    content.append(chunk.data(), count);
  std::fclose(file);
  return content;
}

void remove_file(const std::string& path) { unlink(path.c_str()); }

std::optional<std::uint64_t> free_space(const std::string& folder) {
  struct statvfs disk {};
  if (statvfs(folder.c_str(), &disk) != 0) return std::nullopt;
  return disk.f_blocks > 0 ? std::uint64_t{disk.f_bavail} * disk.f_frsize : INT64_MAX;
}

char* map_file(const std::string& path, std::size_t size) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  return file < 0 ? nullptr : map(file, size);
}

char* create_and_map_file(const std::string& path, std::size_t size) {
  // Past this limit a signal would end the program, as would a full disk under a sparse file.
  rlimit largest{};
  if (getrlimit(RLIMIT_FSIZE, &largest) != 0 || size > largest.rlim_cur) return nullptr;
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  const bool has_room = posix_fallocate(file, 0, static_cast<off_t>(size)) == 0;
  if (!has_room) close(file);
  char* start = has_room ? map(file, size) : nullptr;
  if (start == nullptr) remove_file(path);
  return start;
}

void unmap_file(char* start, std::size_t size) { munmap(start, size); }

bool free_pages_of_file(char* start, std::size_t size) {
  return madvise(start, size, MADV_REMOVE) == 0;
}

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

bool make_page_writable(void* page) {
  return mprotect(page, page_size(), PROT_READ | PROT_WRITE) == 0;
}

std::ptrdiff_t read_pieces(std::span<const Piece> pieces, Piece target) {
  static_assert(sizeof(Piece) == sizeof(iovec) &&
                offsetof(Piece, size) == offsetof(iovec, iov_len));
  const int earlier_error = errno;
  const auto count =
      process_vm_readv(getpid(), reinterpret_cast<const iovec*>(&target), 1,
                       reinterpret_cast<const iovec*>(pieces.data()), pieces.size(), 0);
  const bool is_unmapped = std::exchange(errno, earlier_error) == EFAULT;
  return count < 0 && is_unmapped ? 0 : count;
}

std::vector<WritableRange> writable_ranges() {
  std::vector<WritableRange> ranges;
  auto* maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) return ranges;
  for (std::array<char, 4352> line{}; std::fgets(line.data(), line.size(), maps) != nullptr;) {
    const auto has = [text = std::string_view(line.data())](const char* part) {
      return text.find(part) != text.npos;
    };
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    if (has(" rw-p ") && !has(" /dev/") &&
        std::sscanf(line.data(), "%" SCNxPTR "-%" SCNxPTR, &start, &end) == 2)
      ranges.push_back({start, end - start, has("[heap]")});
  }
  std::fclose(maps);
  return ranges;
}

}  // namespace clprobe::recorder::native
