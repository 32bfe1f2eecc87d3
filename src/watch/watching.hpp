#pragma once

#include <functional>

#include "os/files.hpp"
#include "os/process.hpp"
#include "recorder/recording.hpp"
#include "text/strings.hpp"

namespace clprobe::watch {

struct WatchSettings {
  text::Strings command;
  text::Strings libraries;  // of the drivers that it is to see
  std::uint64_t launch_limit = 0;
  double seconds = 0;  // after which it is ended, unless that is 0
  // Hears once of a call that has taken this long.
  double patience = 0;
  std::function<void(const recording::Thread&)> on_long_call;
};

struct FailedCall {
  std::string call;
  std::string kernel;
  int status = 0;
  recording::Place place;
  std::uint64_t count = 0;
};

// A run of a command under the recorder.
struct Watched {
  os::ExitStatus status;
  bool was_ended = false;  // by the time limit or by Ctrl-C
  std::vector<recording::Thread> threads;
  std::vector<FailedCall> failed_calls;
};

// Leaves the recorder's files in the folder. Throws InputError if the command cannot be started.
Watched watch_command(const WatchSettings& settings, const std::string& folder);

}  // namespace clprobe::watch
