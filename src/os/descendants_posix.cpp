#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <map>
#include <system_error>
#include <thread>

#include "os/descendants.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"

namespace clprobe::os {
namespace {

// One look can miss a process that is just starting.
bool has_heirs(const std::string& folder) {
  if (!heirs_of(folder).empty()) return true;
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return !heirs_of(folder).empty();
}

// Sends the path of a new folder, and closes the channel once it is gone or has to stay for heirs.
void keep_folder(int channel) {
  // Nothing must wait for this process: neither a terminal nor the reader of a pipe.
  setsid();
  constexpr int usual_descriptors = 1024;
  for (int other = 0; other < usual_descriptors; ++other) {
    if (other != channel) close(other);
  }
  const TemporaryFolder folder;
  char unused = 0;
  if (write(channel, folder.path().data(), folder.path().size()) < 0 ||
      read(channel, &unused, 1) < 0 || !has_heirs(folder.path()))
    return;
  close(channel);
  while (chdir("/") == 0 && !interrupted() && has_heirs(folder.path()))
    std::this_thread::sleep_for(std::chrono::seconds(1));
}

}  // namespace

struct InheritedFolder::Keeper {
  pid_t id = 0;  // of the process that removes it
  int channel = -1;
};

InheritedFolder::InheritedFolder() : keeper_(std::make_unique<Keeper>()) {
  const auto failure = [] {
    return std::system_error(errno, std::generic_category(), "cannot create a temporary folder");
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw failure();
  keeper_->id = fork();
  if (keeper_->id == 0) {
    try {
      keep_folder(ends[1]);
    } catch (const std::system_error&) {
      _exit(1);
    }
    _exit(0);
  }
  close(ends[1]);
  keeper_->channel = ends[0];
  fcntl(keeper_->channel, F_SETFD, FD_CLOEXEC);
  std::array<char, PATH_MAX> path{};
  if (read(keeper_->channel, path.data(), path.size() - 1) <= 0) throw failure();
  path_ = path.data();
}

InheritedFolder::~InheritedFolder() {
  shutdown(keeper_->channel, SHUT_WR);
  char unused = 0;
  if (read(keeper_->channel, &unused, 1) == 0)
    waitpid(keeper_->id, nullptr, exists(path_) ? WNOHANG : 0);
  close(keeper_->channel);
}

std::vector<std::int64_t> heirs_of(const std::string& folder, std::int64_t root) {
  constexpr std::size_t longest_environment = 4U << 20U;
  std::multimap<std::int64_t, std::int64_t> children;
  std::vector<std::int64_t> heirs;
  for (const auto& path : unsorted_entries("/proc")) {
    const auto id = std::atoll(file_name(path).c_str());
    const auto status = id > 0 ? peek(path + "/stat") : "";
    char state = 'Z';
    long long parent = 0;
    // The name before these two may hold anything.
    if (const auto end = status.rfind(')'); end != status.npos)
      std::sscanf(status.c_str() + end, ") %c %lld", &state, &parent);
    if (state == 'Z') continue;
    if (id == root || peek(path + "/environ", longest_environment).find(folder) != folder.npos) {
      heirs.push_back(id);
    } else {
      children.emplace(parent, id);
    }
  }
  for (std::size_t i = 0; i < heirs.size(); ++i) {
    const auto [first, last] = children.equal_range(heirs[i]);
    for (auto child = first; child != last; ++child) heirs.push_back(child->second);
  }
  return heirs;
}

}  // namespace clprobe::os
