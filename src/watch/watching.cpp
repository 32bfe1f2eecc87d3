#include "watch/watching.hpp"

#include <filesystem>
#include <random>
#include <system_error>
#include <thread>

#include "model/input_error.hpp"
#include "os/descendants.hpp"
#include "os/library.hpp"
#include "os/native_path.hpp"
#include "os/paths.hpp"
#include "pool/worker_process.hpp"
#include "text/format.hpp"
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
  board->bytes_recorded = sizeof(Board) + recorder_image().size();
  os::write_file(folder + recording::board_file,
                 {reinterpret_cast<const char*>(board.get()), sizeof(Board)});
}

std::string install_recorder(const WatchSettings& settings, const std::string& home,
                             const std::string& folder) {
  os::write_file(home + recording::settings_file,
                 folder + "\n" + text::join(settings.libraries, "\n") + "\n");
  os::write_file(home + recording::missed_file, std::string(1, '\0'));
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

// A name that only the command's environment gives away.
std::string secret_name() {
  std::random_device random;
  return text::format("{:x}{:x}{:x}", random(), random(), random());
}

// A process that has changed its user must still load the recorder, which leads it to the drivers.
// The recording is in another folder, and stays private.
void open_to_other_users(const std::string& outer, const std::string& home) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto allow = [&](const fs::path& path, int mode) {
    fs::permissions(path, static_cast<fs::perms>(mode), ignored);
  };
  for (const auto& entry : fs::recursive_directory_iterator(os::native(home), ignored))
    allow(entry.path(), entry.is_directory() ? 0755 : 0644);
  allow(os::native(home + recording::missed_file), 0666);
  allow(os::native(home), 0711);
  allow(os::native(outer), 0711);
}

// Those that use OpenCL get a second, since workers often end just after their parent.
void count_survivors(Watched& watched, const std::string& outer, const std::string& library) {
  const auto has_recorder = [&](std::int64_t process) {
    return text::contains(os::peek(text::format("/proc/{}/maps", process), SIZE_MAX),
                          os::file_name(library));
  };
  constexpr int looks = 20;
  for (int look = 0; look < looks; ++look) {
    const auto heirs = os::heirs_of(outer);
    watched.survivors = heirs.size();
    watched.survivors_with_opencl =
        static_cast<std::size_t>(std::count_if(heirs.begin(), heirs.end(), has_recorder));
    if (watched.survivors_with_opencl == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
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
  const os::InheritedFolder outer;
  const auto home = outer.path() + "/" + secret_name();
  const auto library = install_recorder(settings, home, folder);
  auto environment = environment_for({{library}}, home);
  open_to_other_users(outer.path(), home);
  for (auto& change : variables_for(settings.caches, outer.path()))
    environment.push_back(std::move(change));
  const os::Foreground run{settings.command, environment, outer.path(),
                           folders_to_cover(settings.caches, settings.command)};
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
  count_survivors(watched, outer.path(), library);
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
