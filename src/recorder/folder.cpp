#include "recorder/folder.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>

namespace clprobe::recorder {
namespace {

std::string path_of(const std::string& name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(driver_libraries), &self);
  const std::string_view library = self.dli_fname;
  return std::string(library.substr(0, library.rfind('/'))) + name;
}

// Closes the file.
char* map(int file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return start == MAP_FAILED ? nullptr : static_cast<char*>(start);
}

}  // namespace

std::vector<std::string> driver_libraries() {
  std::vector<std::string> libraries;
  std::FILE* file = std::fopen(path_of(recording::drivers_file).c_str(), "re");
  if (file == nullptr) return libraries;
  for (std::array<char, PATH_MAX> line{}; std::fgets(line.data(), line.size(), file) != nullptr;)
    libraries.emplace_back(line.data(), std::strcspn(line.data(), "\n"));
  std::fclose(file);
  return libraries;
}

recording::Board& board() {
  static auto& shared = *[] {
    const int file = open(path_of(recording::board_file).c_str(), O_RDWR | O_CLOEXEC);
    char* start = file < 0 ? nullptr : map(file, sizeof(recording::Board));
    return start != nullptr ? reinterpret_cast<recording::Board*>(start) : new recording::Board();
  }();
  return shared;
}

recording::Thread& this_thread() {
  static thread_local auto& own = *[] {
    auto& threads = board().threads;
    auto* thread = &threads[board().threads_seen++ % threads.size()];
    *thread = {static_cast<std::uint64_t>(getpid())};
    return thread;
  }();
  return own;
}

char* map_new_file(const std::string& name, std::size_t size) {
  // Past this limit a signal would end the program, as would a full disk under a sparse file.
  rlimit largest{};
  if (getrlimit(RLIMIT_FSIZE, &largest) != 0 || size > largest.rlim_cur) return nullptr;
  const int file = open(path_of("/" + name).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  const bool has_room = posix_fallocate(file, 0, static_cast<off_t>(size)) == 0;
  if (!has_room) close(file);
  char* start = has_room ? map(file, size) : nullptr;
  if (start == nullptr) discard_file(name);
  return start;
}

void discard_file(const std::string& name) { unlink(path_of("/" + name).c_str()); }

std::uint64_t save_program(char kind, const std::string& options, const std::string& content) {
  std::array<char, PATH_MAX> folder{};
  if (content.empty() || getcwd(folder.data(), folder.size()) == nullptr) return 0;
  const auto whole = kind + std::string(folder.data()) + '\0' + options + '\0' + content;
  const auto hash = std::hash<std::string>()(whole);
  const auto name = std::to_string(hash) + recording::program_suffix;
  char* start = map_new_file(name, whole.size());
  if (start == nullptr) return errno == EEXIST ? hash : 0;
  whole.copy(start, whole.size());
  munmap(start, whole.size());
  return hash;
}

}  // namespace clprobe::recorder
