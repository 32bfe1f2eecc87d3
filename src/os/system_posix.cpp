#include <fcntl.h>
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"

extern char** environ;

namespace clprobe::os {

std::vector<std::string> command_line(int count, char** words) {
  return {words + std::min(count, 1), words + count};
}

void prepare_console() {}

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) return std::nullopt;
  return value;
}

void set_environment_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::size_t core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::string home_folder() {
  const passwd* user = getpwuid(getuid());
  return environment_variable("HOME").value_or(user != nullptr ? user->pw_dir : "");
}

std::string user_name() {
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_name : environment_variable("USER").value_or("");
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<std::size_t> terminal_columns(std::FILE* stream) {
  if (isatty(fileno(stream)) == 0) return std::nullopt;
  winsize size{};
  const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

void flush_all_streams() { std::fflush(nullptr); }

std::string process_id_space() { return host_name() + link_target("/proc/self/ns/pid"); }

std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }

bool is_running(std::uint64_t id) { return kill(static_cast<pid_t>(id), 0) == 0 || errno != ESRCH; }

std::FILE* open_uninherited(const std::string& path, const char* mode) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file != nullptr) fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
  return file;
}

bool flush_to_disk(std::FILE* file) {
#ifdef __APPLE__
  // After fsync() alone, the drive may store a later rename first. Some file systems refuse this.
  if (fcntl(fileno(file), F_BARRIERFSYNC) == 0) return true;
#endif
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

std::uint64_t file_size(const std::string& path) {
  struct stat status {};
  const bool is_file = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  return is_file ? static_cast<std::uint64_t>(status.st_size) : 0;
}

}  // namespace clprobe::os
