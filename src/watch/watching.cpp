#include "watch/watching.hpp"

#include <system_error>

#include "model/input_error.hpp"
#include "os/library.hpp"
#include "os/paths.hpp"
#include "pool/worker_process.hpp"
#include "watch/recorder_image.hpp"

namespace clprobe::watch {
namespace {

using Clock = std::chrono::steady_clock;
using recording::Board;

std::string install_recorder(const WatchSettings& settings, const std::string& folder) {
  const auto board = std::make_unique<Board>();
  board->launch_limit = settings.launch_limit;
  os::write_file(folder + recording::board_file,
                 {reinterpret_cast<const char*>(board.get()), sizeof(Board)});
  os::write_file(folder + recording::drivers_file, text::join(settings.libraries, "\n") + "\n");
  auto library = folder + "/libclprobe-recorder.so";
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

std::unique_ptr<Board> read_board(const std::string& folder) {
  auto board = std::make_unique<Board>();
  os::read_file(folder + recording::board_file, sizeof(Board))
      .copy(reinterpret_cast<char*>(board.get()), sizeof(Board));
  return board;
}

// The id of a process that has ended may be another's by now.
bool is_recording(std::uint64_t process, const std::string& folder) {
  constexpr std::size_t longest_list = 16U << 20U;
  return text::contains(os::peek("/proc/" + std::to_string(process) + "/maps", longest_list),
                        os::file_name(folder) + recording::board_file);
}

// Notices a program whose threads have stayed inside the same calls.
class StallWatch {
 public:
  explicit StallWatch(const WatchSettings& settings) : settings_(settings) {}

  void look(const Board& board) {
    std::uint64_t calls = 0;
    const recording::Thread* waiting = nullptr;
    for (const auto& thread : board.threads) {
      calls += thread.calls;
      if (thread.depth > 0) waiting = &thread;
    }
    if (waiting == nullptr || std::exchange(calls_, calls) != calls) since_ = Clock::now();
    const std::chrono::duration<double> waited = Clock::now() - since_;
    if (waiting != nullptr && waited.count() > settings_.patience &&
        !std::exchange(has_told_, true))
      settings_.on_long_call(*waiting);
  }

 private:
  const WatchSettings& settings_;
  Clock::time_point since_ = Clock::now();
  std::uint64_t calls_ = 0;
  bool has_told_ = false;
};

}  // namespace

Watched watch_command(const WatchSettings& settings, const std::string& folder) {
  const auto environment = environment_for({{install_recorder(settings, folder)}}, folder);
  const auto start = Clock::now();
  Watched watched;
  StallWatch stalls(settings);
  std::unique_ptr<Board> board;
  try {
    watched.status = os::run_in_foreground(settings.command, environment, [&] {
      stalls.look(*(board = read_board(folder)));
      const std::chrono::duration<double> taken = Clock::now() - start;
      return watched.was_ended =
                 os::interrupted() || (settings.seconds > 0 && taken.count() > settings.seconds);
    });
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot start ") + error.what());
  }
  watched.was_ended |= os::interrupted();
  board = read_board(folder);
  for (const auto& thread : board->threads) {
    if (thread.calls > 0) watched.threads.push_back(thread);
    // A child of the command must not be left with a kernel that never ends.
    if (watched.was_ended && thread.depth > 0 && is_recording(thread.process, folder))
      os::kill_process(thread.process);
  }
  for (const auto& [call, kernel, status, place, count] : board->failures) {
    if (count > 0)
      watched.failed_calls.push_back(
          {std::string(call.view()), std::string(kernel.view()), status, place, count});
  }
  return watched;
}

}  // namespace clprobe::watch
