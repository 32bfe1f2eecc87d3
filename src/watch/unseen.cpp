#include "watch/unseen.hpp"

#include <algorithm>

#include "setup/check.hpp"
#include "text/format.hpp"
#include "watch/attachment.hpp"
#include "watch/refusal_words.hpp"
#include "watch/refused_calls.hpp"

namespace clprobe::watch {
namespace {

Result unseen(const Report& report, const std::string& why, const std::string& advice) {
  auto result =
      Check{"setup.watch", "launches on a listed device", to_text(report.command.at("name"))}
          .failed({why, advice});
  result.blame = Blame::setup;
  return result;
}

std::optional<Result> why_no_launch(const Watched& watched, const Report& report) {
  const auto& setup = report.setup;
  const bool has_cause = std::any_of(setup.begin(), setup.end(), is_obstacle_to_program);
  const bool has_asked = !watched.threads.empty() || !watched.processes.empty();
  const auto* why =
      has_asked ? "it has launched no kernel" : "it has made no OpenCL call that clprobe could see";
  if (has_cause) return unseen(report, why, "Mend first what is named above.");
  // A finding explains it, and the program's exit status fails every gate.
  if (fatal_call(watched) != nullptr && !report.devices.empty()) return std::nullopt;
  if (!watched.failed_calls.empty()) {
    const auto& last = watched.failed_calls.back();
    if (!last.breaks("missing-device") || last.is_made_up_for)
      return unseen(report, why, "Look first at the calls that have failed.");
    const auto missing = explain(last, report.devices);
    return unseen(report, text::format("{}. {}", why, missing.words), missing.advice);
  }
  if (!watched.threads.empty() && !watched.status.crash.empty())
    return unseen(report, why, "Look first at its crash.");
  if (has_asked) {
    return unseen(report, why,
                  "Its drivers have loaded. Check that the program is set to use "
                  "OpenCL, and accepts one of the devices in 'clprobe list'.");
  }
  if (watched.status.code != 0) {
    return unseen(report, why,
                  "It has failed before that: read its own messages. If a script "
                  "starts it, put 'clprobe watch --' into the script.");
  }
  return unseen(report, why, advice_on_unseen_calls());
}

}  // namespace

std::optional<Result> check_for_unseen(const Watched& watched, const Sightings& seen,
                                       const Report& report) {
  if (watched.has_missed_launches) {
    return unseen(report,
                  "one of its processes has launched a kernel, and could not reach the recording",
                  "Run clprobe as the user who launches the kernels.");
  }
  if (watched.board->coverage.has_bypassed_loader) {
    return unseen(report, "a process has got to a driver past its first OpenCL.dll",
                  "Link it with one OpenCL.dll, and with no static ICD loader.");
  }
  if (watched.board->coverage.has_come_late) {
    return unseen(report,
                  "a process has started OpenCL while its libraries were being loaded, and so "
                  "before clprobe could see its calls",
                  "Make the first OpenCL call outside DllMain and a library's global objects.");
  }
  if (watched.survivors_with_opencl > 0) {
    return unseen(report, "a process that uses OpenCL has outlived it, and is no longer recorded",
                  "Make the command wait for the processes that it starts.");
  }
  if (seen.has_used_unlisted_device) {
    return unseen(report, "it has used a device that 'clprobe list' does not show",
                  "Give the variables that choose drivers and devices to clprobe, and not "
                  "only to the command.");
  }
  return seen.has_launched ? std::nullopt : why_no_launch(watched, report);
}

}  // namespace clprobe::watch
