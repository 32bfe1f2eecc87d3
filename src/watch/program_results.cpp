#include "watch/program_results.hpp"

#include "runner/symptom.hpp"
#include "text/format.hpp"
#include "watch/refused_calls.hpp"

namespace clprobe::watch {
namespace {

Result abrupt_end(const Watched& watched, const recording::Thread& thread) {
  const auto& status = watched.status;
  const auto event = watched.was_ended       ? "had to be ended"
                     : !status.crash.empty() ? text::format("crashed ({})", status.crash)
                                             : text::format("ended with status {}", status.code);
  const auto words = text::format("the program {} {}", event, whereabouts_of(thread));
  const std::string call(thread.call.view());
  return {.id = program_end_id,
          .outcome = watched.was_ended ? Outcome::timeout : Outcome::crashed,
          .observed = words,
          .severity = Severity::hazard,
          .impact = Impact::everyday,
          .blame = Blame::unknown,
          .summary = words,
          .expected = "an end of its own",
          .advice = thread.depth > 0
                        ? "If no kernel is named as wrong, check the arguments and the wait list "
                          "of that call."
                        : "If no kernel is named as wrong, run the program under a debugger.",
          .advice_tested = false,
          .step = step_of(call),
          .call = call};
}

}  // namespace

std::string whereabouts_of(const recording::Thread& thread) {
  const auto kernel = thread.kernel.view();
  return text::format("{} {}{}{}", thread.depth > 0 ? "in" : "after", thread.call.view(),
                      kernel.empty() ? "" : ", having last launched ", kernel);
}

std::vector<PlacedResult> program_results(const Watched& watched,
                                          const std::vector<DeviceReport>& devices) {
  auto results = results_on_calls(watched, devices);
  if (watched.hung) results.push_back({watched.hung->place, abrupt_end(watched, *watched.hung)});
  if (watched.was_ended || watched.threads.empty() || os::is_ended_from_outside(watched.status))
    return results;
  const auto& thread = most_telling(watched.threads);
  // A shell in between turns a crash into a status, and a driver may call exit().
  if (watched.status.crash.empty() &&
      (thread.depth == 0 || thread.was_left || watched.status.code == 0))
    return results;
  auto end = abrupt_end(watched, thread);
  if (!results.empty() && results.front().result.id == fatal_call_id) {
    const auto& fatal = results.front().result;
    std::tie(end.cause, end.blame, end.mistake) = std::tie(fatal.id, fatal.blame, fatal.mistake);
    results.push_back({results.front().place, std::move(end)});
  } else {
    results.push_back({thread.place, std::move(end)});
  }
  return results;
}

}  // namespace clprobe::watch
