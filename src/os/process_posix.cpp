#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include "os/cover_posix.hpp"
#include "os/descendants.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/system.hpp"

extern char** environ;

namespace clprobe::os {
namespace {

using namespace std::chrono_literals;

// The child's descriptors. Nothing is ever written to the lifeline: it closes when the parent ends.
constexpr int channel_descriptor = 3;
constexpr int lifeline_descriptor = 4;

std::atomic<bool> interrupt_seen{false};
std::atomic<bool> end_requested{false};

// The signals that this process may treat otherwise than it was started to.
constexpr std::array own_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ, SIGCHLD};
std::array<bool, own_signals.size()> was_ignored{};

struct Descriptor {
  int number = -1;

  Descriptor() = default;
  explicit Descriptor(int owned) : number(owned) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

// Both ends get numbers above the child's fixed ones, and no other child inherits them.
void connect(Descriptor& parent, Descriptor& child) {
  const auto checked = [](int result) {
    if (result >= 0) return result;
    throw std::system_error(errno, std::generic_category(), "cannot open a channel to a worker");
  };
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()));
  const Descriptor first(ends[0]);
  const Descriptor second(ends[1]);
  parent.number = checked(fcntl(first.number, F_DUPFD_CLOEXEC, lifeline_descriptor + 1));
  child.number = checked(fcntl(second.number, F_DUPFD_CLOEXEC, lifeline_descriptor + 1));
}

std::vector<std::string> changed_environment(const std::vector<EnvironmentChange>& changes) {
  auto entries = environment();
  for (const auto& change : changes) {
    const auto prefix = change.name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (change.value) entries.push_back(prefix + *change.value);
  }
  return entries;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (auto& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns an error number. The child gets back the signals that this process ignores.
int start_child(pid_t& id, std::vector<std::string> words,
                const std::vector<EnvironmentChange>& changes,
                const posix_spawn_file_actions_t& actions) {
  auto variables = changed_environment(changes);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  sigaddset(&defaults, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&id, words.front().c_str(), &actions, &attributes,
                                 c_strings(words).data(), c_strings(variables).data());
  posix_spawnattr_destroy(&attributes);
  return error;
}

// posix_spawn() could not make the child ignore a signal that this process catches.
pid_t start_command(const Foreground& command) {
  auto words = command.words;
  auto variables = changed_environment(command.environment);
  const Cover cover(command.covered);
  const auto arguments = c_strings(words);
  auto entries = c_strings(variables);
  Descriptor errors;
  pid_t id = 0;
  int error = 0;
  {
    Descriptor of_child;
    connect(errors, of_child);
    id = fork();
    error = id < 0 ? errno : 0;
    if (id == 0) {
      cover.apply();
      for (std::size_t i = 0; i < own_signals.size(); ++i)
        std::signal(own_signals.at(i), was_ignored.at(i) ? SIG_IGN : SIG_DFL);
      environ = entries.data();
      execvp(arguments.front(), arguments.data());
      error = errno;
      _exit(write(of_child.number, &error, sizeof error) > 0 ? 1 : 2);
    }
  }
  if (read(errors.number, &error, sizeof error) > 0) waitpid(id, nullptr, 0);
  if (error != 0) throw std::system_error(error, std::generic_category(), words.front());
  return id;
}

pid_t spawn(const ProcessSpec& spec, int channel, int lifeline) {
  auto arguments = spec.arguments;
  arguments.insert(arguments.begin(), spec.executable);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  constexpr int appending = O_WRONLY | O_CREAT | O_APPEND;
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, spec.stdout_file.c_str(), appending, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, spec.stderr_file.c_str(), appending, 0600);
  posix_spawn_file_actions_adddup2(&actions, channel, channel_descriptor);
  posix_spawn_file_actions_adddup2(&actions, lifeline, lifeline_descriptor);

  pid_t id = 0;
  const int error = start_child(id, arguments, spec.environment, actions);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
  return id;
}

std::string signal_name(int number) {
  constexpr std::array<std::pair<int, const char*>, 14> names{{{SIGSEGV, "SIGSEGV"},
                                                               {SIGABRT, "SIGABRT"},
                                                               {SIGBUS, "SIGBUS"},
                                                               {SIGILL, "SIGILL"},
                                                               {SIGFPE, "SIGFPE"},
                                                               {SIGTRAP, "SIGTRAP"},
                                                               {SIGKILL, "SIGKILL"},
                                                               {SIGTERM, "SIGTERM"},
                                                               {SIGPIPE, "SIGPIPE"},
                                                               {SIGSYS, "SIGSYS"},
                                                               {SIGINT, "SIGINT"},
                                                               {SIGHUP, "SIGHUP"},
                                                               {SIGXCPU, "SIGXCPU"},
                                                               {SIGXFSZ, "SIGXFSZ"}}};
  for (const auto& [known, name] : names) {
    if (known == number) return name;
  }
  return "signal " + std::to_string(number);
}

// Leaves the child unreaped, so that its id cannot be reused before its group is killed.
std::optional<ExitStatus> exit_status(pid_t id) {
  siginfo_t info{};
  if (waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
      info.si_pid == 0) {
    return std::nullopt;
  }
  // macOS keeps more bits of it than a shell would show.
  if (info.si_code == CLD_EXITED) return ExitStatus{.code = info.si_status & 0xFF};
  const int number = info.si_status;
  return ExitStatus{
      .crash = signal_name(number),
      .killed = number == SIGKILL || number == SIGTERM || number == SIGXCPU || number == SIGXFSZ};
}

// Like read(): the number of bytes, 0 at the end, or -1.
ssize_t append_from(int descriptor, std::string& bytes) {
  std::array<char, 16384> chunk;
  const auto got = read(descriptor, chunk.data(), chunk.size());
  if (got > 0) bytes.append(chunk.data(), static_cast<std::size_t>(got));
  return got;
}

void die_with_parent() {
  char unused = 0;
  while (read(lifeline_descriptor, &unused, 1) < 0 && errno == EINTR) {
  }
  kill(0, SIGKILL);
}

}  // namespace

struct ChildProcess::State {
  Descriptor channel;
  Descriptor lifeline;
  pid_t id = 0;
  std::array<std::string, 2> output_files;
  std::string unsent;
  bool channel_closed = false;
};

ChildProcess::ChildProcess(const ProcessSpec& spec) : state_(std::make_unique<State>()) {
  // Between socketpair() and close() another thread's child would inherit the descriptors.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  // A parent may have left SIGCHLD ignored, which would discard every exit status.
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
  Descriptor channel;
  Descriptor lifeline;
  connect(state_->channel, channel);
  connect(state_->lifeline, lifeline);
  fcntl(state_->channel.number, F_SETFL, O_NONBLOCK);
  state_->output_files = {spec.stdout_file, spec.stderr_file};
  state_->id = spawn(spec, channel.number, lifeline.number);
}

ChildProcess::~ChildProcess() {
  kill(-state_->id, SIGKILL);
  kill(state_->id, SIGKILL);  // in case a driver moved it to another group
  // A process that is stuck inside a kernel driver may never die.
  const auto give_up = std::chrono::steady_clock::now() + 2s;
  while (waitpid(state_->id, nullptr, WNOHANG) == 0 && std::chrono::steady_clock::now() < give_up) {
    std::this_thread::sleep_for(1ms);
  }
}

void ChildProcess::send(std::string_view bytes) { state_->unsent += bytes; }

std::optional<ExitStatus> ChildProcess::receive(std::string& bytes,
                                                std::chrono::milliseconds patience) {
  auto& state = *state_;
  if (state.channel_closed) {
    std::this_thread::sleep_for(1ms);
    return exit_status(state.id);
  }
  if (!state.unsent.empty()) {
    const auto sent = write(state.channel.number, state.unsent.data(), state.unsent.size());
    if (sent > 0) state.unsent.erase(0, static_cast<std::size_t>(sent));
  }
  const auto events = static_cast<short>(state.unsent.empty() ? POLLIN : POLLIN | POLLOUT);
  pollfd watched{state.channel.number, events, 0};
  const int ready = poll(&watched, 1, static_cast<int>(patience.count()));
  // A grandchild can hold the channel open after the child has ended.
  const auto ended = ready == 0 ? exit_status(state.id) : std::nullopt;
  const auto got = append_from(state.channel.number, bytes);
  state.channel_closed = got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
  return got > 0 ? std::nullopt : ended;
}

void ChildProcess::empty_output() {
  for (const auto& file : state_->output_files) std::ignore = truncate(file.c_str(), 0);
}

ParentChannel::ParentChannel() {
  for (const int descriptor : {channel_descriptor, lifeline_descriptor}) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISSOCK(status.st_mode)) {
      throw std::runtime_error("only clprobe itself starts workers");
    }
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // The watcher must not receive signals that are meant for the driver.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(die_with_parent).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void ParentChannel::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto sent = write(channel_descriptor, bytes.data(), bytes.size());
    if (sent < 0 && errno != EINTR) _exit(1);
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

bool ParentChannel::receive(std::string& bytes) const {
  while (true) {
    const auto got = append_from(channel_descriptor, bytes);
    if (got >= 0 || errno != EINTR) return got > 0;
  }
}

ExitStatus run_in_foreground(const Foreground& command, const std::function<bool()>& must_end) {
  std::signal(SIGCHLD, SIG_DFL);
  const auto id = start_command(command);
  std::optional<int> status;
  const auto is_running = [&] {
    if (int got = 0; !status && waitpid(id, &got, WNOHANG) != 0) status = got;
    return !status;
  };
  while (is_running() && !must_end()) std::this_thread::sleep_for(20ms);
  if (!status || interrupted()) {
    const auto survivors = [&] { return heirs_of(command.folder, is_running() ? id : 0); };
    // An interrupt may have reached the command too, so it first gets time to end in its own way.
    for (const auto& [signal, patience] :
         {std::pair(0, interrupted() ? 1s : 0s), {SIGTERM, 2s}, {SIGKILL, 2s}}) {
      for (const auto survivor : survivors()) kill(static_cast<pid_t>(survivor), signal);
      const auto give_up = std::chrono::steady_clock::now() + patience;
      while ((is_running() || !survivors().empty()) && std::chrono::steady_clock::now() < give_up)
        std::this_thread::sleep_for(20ms);
    }
  }
  if (status && WIFEXITED(*status)) return {WEXITSTATUS(*status)};
  const int number = status ? WTERMSIG(*status) : SIGKILL;
  return {128 + number, signal_name(number)};
}

bool is_ended_from_outside(const ExitStatus& status) {
  constexpr int last_signal = 64;
  constexpr std::array crashes{SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  const int signal = status.code - 128;
  return signal > 0 && signal <= last_signal &&
         std::find(crashes.begin(), crashes.end(), signal) == crashes.end();
}

std::string own_executable() {
  std::array<char, 4096> path{};
#ifdef __APPLE__
  auto size = static_cast<uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  // It may be relative, or a link.
  return real_path(path.data());
#else
  // The link itself still works after the file has been replaced or removed.
  constexpr const char* link = "/proc/self/exe";
  if (readlink(link, path.data(), path.size() - 1) < 0 || access(path.data(), X_OK) != 0) {
    return link;
  }
  return path.data();
#endif
}

void catch_interrupts() {
  struct sigaction action {};
  for (std::size_t i = 0; i < own_signals.size(); ++i) {
    sigaction(own_signals.at(i), nullptr, &action);
    was_ignored.at(i) = action.sa_handler == SIG_IGN;
  }
  action = {};
  action.sa_handler = [](int signal) {
    (signal == SIGINT ? interrupt_seen : end_requested) = true;
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Under nohup, a hang-up stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // A write that cannot succeed should fail, so that temporary files are still removed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return interrupt_seen || end_requested; }
void forget_interrupt() { interrupt_seen = false; }

}  // namespace clprobe::os
