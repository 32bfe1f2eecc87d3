#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <libproc.h>
#include <malloc/malloc.h>
#endif

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <memory>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "os/files.hpp"
#include "os/host_state.hpp"
#include "os/inspection.hpp"
#include "os/paths.hpp"

namespace clprobe::os {
namespace {

constexpr std::array<std::pair<int, const char*>, 13> usual_signals{{{SIGSEGV, "SIGSEGV"},
                                                                     {SIGINT, "SIGINT"},
                                                                     {SIGTERM, "SIGTERM"},
                                                                     {SIGFPE, "SIGFPE"},
                                                                     {SIGHUP, "SIGHUP"},
                                                                     {SIGQUIT, "SIGQUIT"},
                                                                     {SIGBUS, "SIGBUS"},
                                                                     {SIGILL, "SIGILL"},
                                                                     {SIGABRT, "SIGABRT"},
                                                                     {SIGPIPE, "SIGPIPE"},
                                                                     {SIGALRM, "SIGALRM"},
                                                                     {SIGUSR1, "SIGUSR1"},
                                                                     {SIGUSR2, "SIGUSR2"}}};

void act_by_default(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Without SA_RESTART.
class Disposition {
 public:
  Disposition(int number, void (*handler)(int)) : number_(number) {
    struct sigaction action {};
    action.sa_handler = handler;
    sigaction(number, &action, &before_);
  }
  ~Disposition() { sigaction(number_, &before_, nullptr); }
  Disposition(const Disposition&) = delete;
  Disposition& operator=(const Disposition&) = delete;

 private:
  int number_;
  struct sigaction before_ {};
};

std::set<int> open_descriptors(int flags_to_lack) {
  constexpr int highest_sought = 1024;
  std::set<int> found;
  for (int number = 0; number < highest_sought; ++number) {
    const int flags = fcntl(number, F_GETFD);
    if (flags >= 0 && (flags & flags_to_lack) == 0) found.insert(number);
  }
  return found;
}

const auto inherited_at_start = open_descriptors(FD_CLOEXEC);

std::string file_behind(int descriptor) {
#ifdef __APPLE__
  // The entries of /dev/fd are no links there, and a socket or a pipe has no path.
  std::array<char, PATH_MAX> path{};
  return fcntl(descriptor, F_GETPATH, path.data()) == 0 ? path.data() : "unnamed descriptor";
#else
  return link_target("/dev/fd/" + std::to_string(descriptor));
#endif
}

// Fields 14 and 15 count the CPU time of all its threads, and the name before them may hold spaces.
std::string cpu_time_of(pid_t process) {
  const auto status = peek("/proc/" + std::to_string(process) + "/stat");
  auto start = status.rfind(')');
  for (int field = 2; field < 14; ++field) start = status.find(' ', start + 1);
  return status.substr(start + 1, status.find(' ', status.find(' ', start + 1) + 1) - start);
}

// A thread that is ready to run only lacks a core.
bool is_asleep(pid_t process) {
  const auto status = peek("/proc/" + std::to_string(process) + "/stat");
  return status.find(") S ") != std::string::npos;
}

void require_proc() {
  if (!exists("/proc/self/stat")) throw Unsupported("it needs Linux's /proc");
}

// Its wait status, or none if it hangs.
std::optional<int> await_child(pid_t child) {
  constexpr int naps_of_a_hang = 300;
  constexpr std::chrono::milliseconds nap{10};
  int status = 0;
  std::string used;
  for (int idle_naps = 0; idle_naps < naps_of_a_hang;) {
    if (waitpid(child, &status, WNOHANG) != 0) return status;
    std::this_thread::sleep_for(nap);
    const auto before = std::exchange(used, cpu_time_of(child));
    idle_naps = used == before && is_asleep(child) ? idle_naps + 1 : 0;
  }
  kill(child, SIGKILL);
  waitpid(child, &status, 0);
  return std::nullopt;
}

}  // namespace

void set_own_handlers() {
  for (const auto& [number, name] : usual_signals) std::signal(number, act_by_default);
}

std::vector<std::string> signals_taken_over() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  std::vector<std::string> names;
  for (const auto& [number, name] : usual_signals) {
    struct sigaction now {};
    sigaction(number, nullptr, &now);
    if (now.sa_handler != act_by_default || sigismember(&blocked, number) == 1)
      names.emplace_back(name);
  }
  return names;
}

void with_children_ignored(const std::function<void()>& action) {
  const Disposition ignoring(SIGCHLD, SIG_IGN);
  action();
}

void with_interruptions(const std::function<void()>& action) {
  const Disposition handling(SIGPROF, [](int /*number*/) {});
  std::atomic<bool> is_done = false;
  const auto stop = [&](std::thread* timer) {
    is_done = true;
    timer->join();
  };
  std::thread timer([&, victim = pthread_self()] {
    for (; !is_done; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      pthread_kill(victim, SIGPROF);
  });
  const std::unique_ptr<std::thread, decltype(stop)> stopper(&timer, stop);
  action();
}

std::size_t open_descriptor_count() { return open_descriptors(0).size(); }

std::vector<std::string> descriptors_left_to_children() {
  std::vector<std::string> files;
  for (const int number : open_descriptors(FD_CLOEXEC)) {
    if (!inherited_at_start.contains(number)) files.push_back(file_behind(number));
  }
  return files;
}

std::uint64_t resident_bytes() {
#ifdef __APPLE__
  malloc_zone_pressure_relief(nullptr, 0);
  rusage_info_v0 usage{};
  if (proc_pid_rusage(getpid(), RUSAGE_INFO_V0, reinterpret_cast<rusage_info_t*>(&usage)) != 0)
    throw Unsupported("the system does not tell how much memory a process uses");
  // Unlike the resident size, it leaves out freed pages that the system has not yet taken back.
  return usage.ri_phys_footprint;
#else
  require_proc();
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  const auto pages = peek("/proc/self/statm");
  return std::stoull(pages.substr(pages.find(' '))) * sysconf(_SC_PAGESIZE);
#endif
}

std::string in_forked_child(const std::function<std::string()>& body) {
  if (is_macos) throw Unsupported("macOS allows a forked child no use of its libraries");
  require_proc();
  struct Answer {
    bool is_given;
    std::array<char, 1024> words;
  };
  void* shared =
      mmap(nullptr, sizeof(Answer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::fflush(nullptr);
  const pid_t child = shared == MAP_FAILED ? -1 : fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  auto* slot = static_cast<Answer*>(shared);
  if (child == 0) {
    // No exception may take the child back into its parent's code.
    [&]() noexcept {
      body().copy(slot->words.data(), slot->words.size() - 1);
      slot->is_given = true;
    }();
    _exit(0);
  }
  const auto status = await_child(child);
  const auto answer = *slot;
  munmap(shared, sizeof(Answer));
  if (answer.is_given) return answer.words.data();
  if (!status) return "the child process hangs";
  return WIFSIGNALED(*status) ? "the child process crashes" : "the driver ends the child process";
}

}  // namespace clprobe::os
