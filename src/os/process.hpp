#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe::os {

struct EnvironmentChange {
  std::string name;
  std::optional<std::string> value;  // none removes the variable
};

struct ProcessSpec {
  std::string executable;
  std::vector<std::string> arguments;
  std::vector<EnvironmentChange> environment;
  std::string stdout_file;
  std::string stderr_file;
};

struct ExitStatus {
  int code = 0;
  std::string crash;    // "SIGSEGV" and the like, or "" if the process chose to exit
  bool killed = false;  // from outside, as when memory runs out
};

// A child with a two-way channel of its own. Destroying it ends the child and all that it started.
class ChildProcess {
 public:
  // Throws std::system_error if the child cannot be started.
  explicit ChildProcess(const ProcessSpec& spec);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Never blocks: the bytes leave during later calls of receive().
  void send(std::string_view bytes);

  // Waits briefly, and appends what has arrived. Returns how the child ended, once it has and
  // everything that it sent has been read.
  std::optional<ExitStatus> receive(std::string& bytes, std::chrono::milliseconds patience);

  // Discards what its stdout and stderr files hold so far.
  void empty_output();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The child's end of the channel. From its construction on, the child does not outlive its parent,
// and a crash leaves no core file and opens no dialog.
class ParentChannel {
 public:
  // Throws std::runtime_error if this process was not started as a ChildProcess.
  ParentChannel();
  void send(std::string_view bytes) const;
  // Blocks until bytes arrive. False once the parent has gone.
  bool receive(std::string& bytes) const;
};

struct Foreground {
  std::vector<std::string> words;
  std::vector<EnvironmentChange> environment;
  std::string folder;  // an InheritedFolder
  // Folders that it finds empty, and cannot change for others, if the system allows that.
  std::vector<std::string> covered;
  std::string library;  // that it is made to load on Windows, where no variable can do that
};

// Runs a command as a shell would, with this process's streams and the signals that it was started
// to ignore. Asks `must_end` several times a second, and then ends the command and the heirs of
// its folder. A signal's status is 128 and its number. Throws std::system_error if it cannot be
// started.
ExitStatus run_in_foreground(const Foreground& command, const std::function<bool()>& must_end);
// As by a closed pipe, a user or a lack of memory. A shell in between passes such a status on.
bool is_ended_from_outside(const ExitStatus& status);

std::string own_executable();

// From now on Ctrl-C and its like only make interrupted() true.
void catch_interrupts();
bool interrupted();
// Forgets Ctrl-C, but not a request to end such as SIGTERM.
void forget_interrupt();

}  // namespace clprobe::os
