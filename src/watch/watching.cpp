#include "watch/watching.hpp"

#include <system_error>

#include "model/input_error.hpp"
#include "os/descendants.hpp"
#include "os/library.hpp"
#include "pool/worker_process.hpp"
#include "watch/recorder_image.hpp"
#include "watch/stalls.hpp"
#include "watch/struct_files.hpp"

namespace clprobe::watch {
namespace {

using recording::Board;

void write_board(const WatchSettings& settings, const std::string& folder) {
  const auto board = std::make_unique<Board>();
  board->launch_limit = settings.launch_limit;
  board->bytes_recorded = sizeof(Board) + recorder_image().size();
  os::write_file(folder + recording::board_file,
                 {reinterpret_cast<const char*>(board.get()), sizeof(Board)});
}

std::string install_recorder(const WatchSettings& settings, const std::string& home,
                             const std::string& folder) {
  os::write_file(home + recording::settings_file,
                 folder + "\n" + text::join(settings.libraries, "\n") + "\n");
  auto library = home + "/libclprobe-recorder.so";
  os::write_file(library, recorder_image());
  // A loader would drop it without a word, and leave the program no device.
  try {
    const os::Library loaded(library);
  } catch (const std::runtime_error& error) {
    throw InputError(std::string("cannot load the recorder: ") + error.what() +
                     ". Set TMPDIR to a folder from which programs may run");
  }
  return library;
}

}  // namespace

const recording::Thread& most_telling(std::span<const recording::Thread> threads) {
  const auto rank = [](const recording::Thread& one) {
    return std::tuple(one.depth > 0, !one.kernel.view().empty(), one.calls);
  };
  return *std::max_element(threads.begin(), threads.end(),
                           [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

Watched watch_command(const WatchSettings& settings, const std::string& folder) {
  write_board(settings, folder);
  // A child that outlives the command still has to find its drivers.
  const os::InheritedFolder home;
  const auto environment =
      environment_for({{install_recorder(settings, home.path(), folder)}}, home.path());
  Watched watched;
  Stalls stalls(settings, folder);
  try {
    watched.status = os::run_in_foreground(settings.command, environment, home.path(), [&] {
      stalls.look(*read_board(folder));
      return os::interrupted() || (watched.ran_out_of_time = stalls.is_time_up());
    });
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot start ") + error.what());
  }
  set_flag_in(folder + recording::board_file, offsetof(Board, is_closed));
  const auto board = read_board(folder);
  watched.was_ended = watched.ran_out_of_time || os::interrupted();
  if (watched.was_ended) {
    watched.hung = stalls.hung_thread(*board);
    stalls.mark_stuck_launches();
  }
  for (const auto& thread : board->threads) {
    if (thread.calls > 0) watched.threads.push_back(thread);
  }
  for (const auto& [call, kernel, status, place, misuse, may_be_late, count] : board->failures) {
    if (count == 0) continue;
    watched.failed_calls.push_back({std::string(call.view()), std::string(kernel.view()), status,
                                    place, misuse, may_be_late, count});
  }
  return watched;
}

}  // namespace clprobe::watch
