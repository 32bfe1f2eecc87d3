#include "recorder/folder.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstring>

namespace clprobe::recorder {
namespace {

using recording::Gap;

// The rest of the disk's free space is left to the program.
constexpr std::uint64_t parts_of_the_disk = 4;

std::string beside_recorder(const char* name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(driver_libraries), &self);
  const std::string library = self.dli_fname;
  return library.substr(0, library.rfind('/')) + name;
}

std::vector<std::string> read_settings() {
  std::FILE* file = std::fopen(beside_recorder(recording::settings_file).c_str(), "re");
  if (file == nullptr) return {"/dev/null"};
  std::vector<std::string> lines;
  for (std::array<char, PATH_MAX> line{}; std::fgets(line.data(), line.size(), file) != nullptr;)
    lines.emplace_back(line.data(), std::strcspn(line.data(), "\n"));
  std::fclose(file);
  return lines;
}

const std::vector<std::string>& settings() {
  static const auto& lines = *new std::vector<std::string>(read_settings());
  return lines;
}

std::string path_of(const std::string& name) { return settings().front() + "/" + name; }

// Closes the file.
char* map(int file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return start == MAP_FAILED ? nullptr : static_cast<char*>(start);
}

// Null if it fails.
char* open_and_map(const std::string& path, std::size_t size) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  return file < 0 ? nullptr : map(file, size);
}

recording::Board* shared_board() {
  static auto* const shared = reinterpret_cast<recording::Board*>(
      open_and_map(path_of(recording::board_file), sizeof(recording::Board)));
  return shared;
}

// Null if it fails.
char* create_and_map(const std::string& name, std::size_t size) {
  // Past this limit a signal would end the program, as would a full disk under a sparse file.
  rlimit largest{};
  if (getrlimit(RLIMIT_FSIZE, &largest) != 0 || size > largest.rlim_cur) return nullptr;
  const int file = open(path_of(name).c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  const bool has_room = posix_fallocate(file, 0, static_cast<off_t>(size)) == 0;
  if (!has_room) close(file);
  char* start = has_room ? map(file, size) : nullptr;
  if (start == nullptr) discard_file(name);
  return start;
}

std::uint64_t in_whole_pages(std::uint64_t size) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return (size + page - 1) / page * page;
}

// What forbids the recording to grow from one size to the other.
Gap limit_against(std::uint64_t before, std::uint64_t after, Share share) {
  const auto share_of = [&](std::uint64_t room) { return room / 100 * static_cast<int>(share); };
  if (after > share_of(board().launch_limit * recording::launches_in_total_limit))
    return Gap::total_reached;
  struct statvfs disk {};
  if (board().is_closed || statvfs(path_of("").c_str(), &disk) != 0) return Gap::no_room;
  // A file system without a size of its own reports no blocks.
  const auto room = std::uint64_t{disk.f_bavail} * disk.f_frsize + before;
  return disk.f_blocks > 0 && after > share_of(room / parts_of_the_disk) ? Gap::no_room : Gap::none;
}

}  // namespace

std::vector<std::string> driver_libraries() { return {settings().begin() + 1, settings().end()}; }

recording::Board& board() {
  static auto& used = *(shared_board() != nullptr ? shared_board() : new recording::Board());
  return used;
}

void note_if_launch_is_missed() {
  if (shared_board() != nullptr) return;
  if (char* flag = open_and_map(beside_recorder(recording::missed_file), 1)) {
    *flag = 1;
    munmap(flag, 1);
  }
}

recording::Thread& this_thread() {
  static thread_local auto& own = *[] {
    auto& threads = board().threads;
    auto* thread = &threads[board().threads_seen++ % threads.size()];
    *thread = {};
    return thread;
  }();
  return own;
}

NewFile map_new_file(const std::string& name, std::size_t size, Share share) {
  const auto taken = in_whole_pages(size);
  const auto before = board().bytes_recorded.fetch_add(taken);
  const auto gap = limit_against(before, before + taken, share);
  if (char* start = gap == Gap::none ? create_and_map(name, size) : nullptr) return {start};
  board().bytes_recorded -= taken;
  return {nullptr, gap != Gap::none ? gap : Gap::no_room};
}

void shrink_file(char* start, std::size_t size, std::size_t kept) {
  const auto freed = in_whole_pages(size) - in_whole_pages(kept);
  if (madvise(start + in_whole_pages(kept), freed, MADV_REMOVE) == 0)
    board().bytes_recorded -= freed;
}

void discard_file(const std::string& name) { unlink(path_of(name).c_str()); }

Gap save_file(const std::string& name, std::string_view content) {
  const auto is_there = [&] { return access(path_of(name).c_str(), F_OK) == 0; };
  if (is_there()) return Gap::none;
  const auto [start, gap] = map_new_file(name, content.size(), Share::snapshot);
  if (start == nullptr) return is_there() ? Gap::none : gap;
  content.copy(start, content.size());
  munmap(start, content.size());
  return Gap::none;
}

}  // namespace clprobe::recorder
