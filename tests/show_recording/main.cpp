// Records a command, and prints what the judge of `watch` would be given, as the last line of JSON.
// The line before it has the status, and the mistakes of the host.
// Usage: show_recording LIBRARY MEBIBYTES SECONDS COMMAND...
#include <iostream>

#include "model/value.hpp"
#include "watch/host_results.hpp"
#include "watch/launches.hpp"
#include "watch/watching.hpp"

namespace {

using namespace clprobe;

Value first_word_of(const launch::Data& data) {
  std::int32_t word = 0;
  os::read_file(data.file, sizeof word, data.file_offset)
      .copy(reinterpret_cast<char*>(&word), sizeof word);
  return word;
}

Value describe(const launch::TestArgument& argument) {
  constexpr std::array accesses{"read_write", "read_only", "write_only"};
  Value shown{{"access", accesses.at(static_cast<std::size_t>(argument.access))},
              {"unwritten", Values()}};
  for (const auto [start, end] : argument.unwritten) shown["unwritten"].push_back({start, end});
  if (argument.has_own_memory()) shown["before"] = first_word_of(argument.data());
  if (argument.recorded) shown["after"] = first_word_of(*argument.recorded);
  return shown;
}

Value describe(watch::RecordedLaunches& recorded, const watch::RecordedLaunches::Entry& entry) {
  const auto& launch = entry.launch;
  Value shown{{"kernel", launch.kernel.view()},
              {"global", launch.global[0]},
              {"made", recorded.launches_made(entry)},
              {"is_stuck", recorded.seems_stuck(entry)}};
  if (const auto error = watch::late_error_of(launch))
    shown["late_error"] = {error->call.view(), error->status};
  if (!entry.has_snapshot()) {
    shown["gap"] = watch::why_unrecorded(launch);
    return shown;
  }
  for (const auto& argument : watch::RecordedLaunches::launch_of(entry).arguments)
    shown["arguments"].push_back(describe(argument));
  try {
    const auto& program = recorded.program_of(entry)->program;
    shown["source"] = program.is_binary ? Value() : Value(program.content);
  } catch (const launch::Malformed& problem) {
    shown["gap"] = problem.what();
  }
  return shown;
}

}  // namespace

int main(int count, char** words) {
  constexpr int first_of_command = 4;
  if (count <= first_of_command) return 2;
  const os::TemporaryFolder folder;
  const auto watched = watch::watch_command({.command = {words + first_of_command, words + count},
                                             .libraries = {words[1]},
                                             .launch_limit = std::stoull(words[2]) << 20U,
                                             .seconds = std::stod(words[3]),
                                             .patience = 60,
                                             .on_long_call = [](const auto& /*thread*/) {}},
                                            folder.path());
  Value host{{"status", watched.status.code}, {"results", Value::object()}};
  for (const auto& [place, result] : host_results(watched))
    host["results"][result.id] = {{"blame", name_of(*result.blame)}, {"summary", result.summary}};
  std::cout << host.dump() << "\n";
  watch::RecordedLaunches recorded(folder.path(), *watched.board);
  Values shown;
  for (const auto& entry : recorded.entries()) shown.push_back(describe(recorded, entry));
  std::cout << Value(shown).dump(-1, ' ', false, Value::error_handler_t::replace) << "\n";
}
