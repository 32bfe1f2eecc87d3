#pragma once

#include <functional>
#include <memory>
#include <span>

#include "os/files.hpp"
#include "os/process.hpp"
#include "recorder/recording.hpp"
#include "text/strings.hpp"
#include "watch/caches.hpp"
#include "watch/failed_call.hpp"

namespace clprobe::watch {

struct WatchSettings {
  text::Strings command;
  text::Strings libraries;  // of the drivers that it is to see
  std::uint64_t launch_limit = 0;
  double seconds = 0;  // after which it is ended, unless that is 0
  // Hears once of a call that has taken this long.
  double patience = 0;
  std::function<void(const recording::Thread&)> on_long_call;
  Caches caches = Caches::kept;
  std::vector<recording::ChosenLaunches> chosen;
  bool are_libraries_chosen = false;  // by the user, so that it is to see no other driver
};

// A run of a command under the recorder.
struct Watched {
  os::ExitStatus status;
  std::uint64_t milliseconds = 0;
  bool was_ended = false;  // by the time limit or by Ctrl-C
  bool ran_out_of_time = false;
  bool has_missed_launches = false;  // of a process that could not record, such as another user's
  std::size_t survivors = 0;         // processes that have outlived the command
  std::size_t survivors_with_opencl = 0;
  std::optional<recording::Thread> hung;  // in one call, for a long while before it was ended
  std::vector<recording::Thread> threads;
  std::unique_ptr<recording::Board> board = std::make_unique<recording::Board>();  // at the end
  std::vector<Process> processes;
  std::vector<FailedCall> failed_calls;
};

// The thread that best tells what the program is doing: one in a call, if there is any.
const recording::Thread& most_telling(std::span<const recording::Thread> threads);

// Leaves the recorder's files in the folder. Throws InputError if the command cannot be started.
Watched watch_command(const WatchSettings& settings, const std::string& folder);

}  // namespace clprobe::watch
