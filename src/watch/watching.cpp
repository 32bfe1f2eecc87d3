#include "watch/watching.hpp"

#include <random>
#include <system_error>
#include <thread>

#include "model/input_error.hpp"
#include "os/descendants.hpp"
#include "text/format.hpp"
#include "watch/attachment.hpp"
#include "watch/recorder_image.hpp"
#include "watch/stalls.hpp"
#include "watch/struct_files.hpp"

namespace clprobe::watch {
namespace {

using recording::Board;

void write_board(const WatchSettings& settings, const std::string& folder) {
  const auto board = std::make_unique<Board>();
  board->launch_limit = settings.launch_limit;
  std::copy(settings.chosen.begin(), settings.chosen.end(), board->chosen.begin());
  board->coverage.hides_unlisted_drivers = settings.are_libraries_chosen;
  board->bytes_recorded = sizeof(Board) + recorder_image().size();
  os::write_file(folder + recording::board_file,
                 {reinterpret_cast<const char*>(board.get()), sizeof(Board)});
}

void write_settings(const WatchSettings& settings, const std::string& home,
                    const std::string& folder) {
  os::write_file(home + recording::settings_file,
                 folder + "\n" + text::join(settings.libraries, "\n") + "\n");
  os::write_file(home + recording::missed_file, std::string(1, '\0'));
}

// A name that only the command's environment gives away.
std::string secret_name() {
  std::random_device random;
  return text::format("{:x}{:x}{:x}", random(), random(), random());
}

// Those that use OpenCL get a second, since workers often end just after their parent.
void count_survivors(Watched& watched, const std::string& outer, const Attachment& attachment,
                     const std::string& folder) {
  const auto uses_opencl = [&](std::int64_t process) {
    return has_used_opencl(process, attachment, folder);
  };
  constexpr int looks = 20;
  for (int look = 0; look < looks; ++look) {
    const auto heirs = os::heirs_of(outer);
    watched.survivors = heirs.size();
    watched.survivors_with_opencl =
        static_cast<std::size_t>(std::count_if(heirs.begin(), heirs.end(), uses_opencl));
    if (watched.survivors_with_opencl == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace

const recording::Thread& most_telling(std::span<const recording::Thread> threads) {
  const auto rank = [](const recording::Thread& one) {
    return std::tuple(one.depth > 0, !one.was_left, !one.kernel.view().empty(), one.calls);
  };
  return *std::max_element(threads.begin(), threads.end(),
                           [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

Watched watch_command(const WatchSettings& settings, const std::string& folder) {
  write_board(settings, folder);
  // A child that outlives the command still has to find its drivers.
  const os::InheritedFolder outer;
  const auto home = outer.path() + "/" + secret_name();
  write_settings(settings, home, folder);
  const auto attachment = attach_recorder(settings, outer.path(), home);
  auto environment = attachment.environment;
  for (auto& change : variables_for(settings.caches, outer.path()))
    environment.push_back(std::move(change));
  const os::Foreground run{settings.command, environment, outer.path(),
                           folders_to_cover(settings.caches, settings.command), attachment.library};
  Watched watched;
  Stalls stalls(settings, folder);
  const auto start = std::chrono::steady_clock::now();
  try {
    watched.status = os::run_in_foreground(run, [&] {
      stalls.look(*read_board(folder));
      return os::interrupted() || (watched.ran_out_of_time = stalls.is_time_up());
    });
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot start ") + error.what());
  }
  watched.milliseconds = static_cast<std::uint64_t>((std::chrono::steady_clock::now() - start) /
                                                    std::chrono::milliseconds(1));
  watched.was_ended = watched.ran_out_of_time || os::interrupted();
  count_survivors(watched, outer.path(), attachment, folder);
  watched.has_missed_launches = read_struct<std::uint8_t>(home + recording::missed_file) != 0;
  set_flag_in(folder + recording::board_file, offsetof(Board, is_closed));
  const auto& board = watched.board = read_board(folder);
  watched.processes = read_processes(folder, environment);
  if (watched.was_ended) {
    watched.hung = stalls.hung_thread(*board);
    stalls.mark_stuck_launches();
  }
  for (const auto& thread : board->threads) {
    if (thread.calls > 0) watched.threads.push_back(thread);
  }
  watched.failed_calls = failed_calls_in(board->failures);
  return watched;
}

}  // namespace clprobe::watch
