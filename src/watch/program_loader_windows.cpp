#include "os/paths.hpp"
#include "text/format.hpp"
#include "watch/program_loader.hpp"

namespace clprobe::watch {
namespace {

// Why Windows has ended a program before its first instruction, or null.
const char* why_not_started(const os::ExitStatus& status) {
  switch (static_cast<std::uint32_t>(status.code)) {
    case 0xC0000135:
      return "a library that it needs is missing";
    case 0xC0000139:
      return "a library lacks a function that it needs";
    case 0xC000007B:
      return "a library that it needs is damaged, or is of 32 bits";
    default:
      return nullptr;
  }
}

void check_loaders(Surroundings& found, const WatchedCommand& command) {
  const Check check{"setup.program-loader", "the program's ICD loader serves it", command.name()};
  text::Strings seen;
  for (const auto& process : command.watched.processes) {
    if (text::has(seen, process.loader)) continue;
    seen.push_back(process.loader);
    const bool is_usual = os::is_same_file(process.loader, command.usual_loader());
    found.add(Check{check.id, check.expected}.passed(
        is_usual ? "The program used the same ICD loader as clprobe."
                 : "The program used an ICD loader of its own."));
    if (!is_usual) found.for_terminal.push_back("the program's ICD loader is " + process.loader);
    if (!command.usual_loader().empty()) continue;
    found.add_with_private_advice(check.failed(
        {"the program brings an ICD loader, but clprobe has none, and so no device to judge on",
         "Give clprobe this option:\n--loader \"" + process.loader + '"'}));
  }
  if (const auto* why = why_not_started(command.watched.status); why != nullptr && seen.empty()) {
    found.add(check.failed({text::format("{} cannot start: {}", command.name(), why),
                            "If that library is OpenCL.dll, remove any copy of it beside the "
                            "program, and update the display driver, which brings a new one."}));
  }
}

void check_coverage(Surroundings& found, const WatchedCommand& command) {
  const Check check{"setup.program-processes", "clprobe sees the calls of each process",
                    command.name()};
  const auto& coverage = command.watched.board->coverage;
  // Whether these have used OpenCL is not known.
  const auto note_unseen = [&](const std::string& what, const std::string& advice) {
    found.add(check.failed({what + ". If that has launched kernels, they are not seen", advice,
                            command.has_used_a_device() ? Severity::note : Severity::hazard}));
  };
  if (coverage.has_foreign_child) {
    note_unseen("it has started a process of 32 bits, or of another architecture",
                "Only a program for x86-64 can be watched, and only if no such process starts it.");
  }
  if (coverage.has_elevated_child) {
    note_unseen("it has asked for a process that runs as administrator",
                "Run clprobe as administrator.");
  }
  // A process may also have been cut short before its start.
  if (coverage.processes_entered <= coverage.children_started && !command.watched.was_ended &&
      command.watched.survivors == 0 && why_not_started(command.watched.status) == nullptr) {
    note_unseen("one of its processes has not loaded clprobe's recorder",
                "Turn off the program's sandbox, and set TMP to a folder from which security "
                "software lets libraries load.");
  }
  if (coverage.has_unwatched_target) {
    const std::string words =
        "on Windows, clprobe does not see whether the program uses the target of a non-blocking "
        "read before it waits for that";
    found.add(Check{"setup.watchpoints", "an early use of a read's target is seen"}.skipped(words));
    found.for_terminal.push_back(words);
  }
}

}  // namespace

void check_program_loader(Surroundings& found, const WatchedCommand& command) {
  check_loaders(found, command);
  check_coverage(found, command);
}

}  // namespace clprobe::watch
