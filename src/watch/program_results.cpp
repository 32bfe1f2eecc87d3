#include "watch/program_results.hpp"

#include <algorithm>

#include "opencl/headers.hpp"
#include "runner/symptom.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

using recording::Misuse;

std::string explanation_of(const Misuse& misuse) {
  const auto [kind, given, bound] = misuse;
  switch (kind) {
    using enum Misuse::Kind;
    case uneven_groups:
      return text::format(": the global size {} is no multiple of the local size {}", given, bound);
    case group_too_large:
      return text::format(": a group of {} work-items is past the device's limit of {}", given,
                          bound);
    case buffer_too_large:
      return text::format(": a buffer of {} bytes is past the device's limit of {} bytes", given,
                          bound);
    case unset_argument:
      return text::format(": argument {} was not set", given);
    case none:
      break;
  }
  return "";
}

// An error code alone blames nobody, since a faulty driver returns the same ones.
bool is_shown_wrong(const FailedCall& call) { return call.misuse.kind != Misuse::Kind::none; }

const char* advice_on(const std::vector<FailedCall>& calls) {
  if (is_shown_wrong(calls.front()))
    return "Correct that call, unless the program expects it to fail.";
  if (std::none_of(calls.begin(), calls.end(), [](const auto& one) { return one.may_be_late; }))
    return "Check that the program expects these errors.";
  return "A call can fail so because an earlier kernel has gone wrong, or because memory has run "
         "out.";
}

Result failed_calls(std::vector<FailedCall> calls) {
  constexpr std::size_t most_in_summary = 3;
  std::stable_partition(calls.begin(), calls.end(), is_shown_wrong);
  const bool is_mistake = is_shown_wrong(calls.front());
  text::Strings lines;
  for (const auto& one : calls) {
    lines.push_back(text::format(
        "{}{} returned {}{}{}", one.call, one.kernel.empty() ? "" : " of " + one.kernel,
        status_name(one.status), one.count > 1 ? text::format(" {} times", one.count) : "",
        explanation_of(one.misuse)));
  }
  const auto all = text::join(lines, "\n");
  if (lines.size() > most_in_summary) {
    lines[most_in_summary] = text::format("and {} more", lines.size() - most_in_summary);
    lines.resize(most_in_summary + 1);
  }
  return {.id = failed_calls_id,
          .outcome = Outcome::odd,
          .observed = all,
          .impact = Impact::rare,
          .blame = is_mistake ? Blame::program : Blame::unknown,
          .mistake = is_mistake ? std::optional(Mistake::call) : std::nullopt,
          .summary = text::join(lines, "; "),
          .expected = "CL_SUCCESS",
          .advice = advice_on(calls),
          .advice_tested = false};
}

// Whether the status is that of a signal which has come from outside, as from a closed pipe, a user
// or a lack of memory. A shell in between turns a signal into such a status too.
bool is_ended_from_outside(const os::ExitStatus& status) {
  constexpr int last_signal = 64;
  const int signal = status.code - 128;
  return signal > 0 && signal <= last_signal && !os::is_crash_signal(signal);
}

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

std::vector<PlacedResult> program_results(const Watched& watched) {
  std::vector<PlacedResult> results;
  if (!watched.failed_calls.empty())
    results.push_back({watched.failed_calls.front().place, failed_calls(watched.failed_calls)});
  if (watched.hung) results.push_back({watched.hung->place, abrupt_end(watched, *watched.hung)});
  if (watched.was_ended || watched.threads.empty() || is_ended_from_outside(watched.status))
    return results;
  const auto& thread = most_telling(watched.threads);
  // A shell in between turns a crash into a status, and a driver may call exit().
  if (!watched.status.crash.empty() || (thread.depth > 0 && watched.status.code != 0))
    results.push_back({thread.place, abrupt_end(watched, thread)});
  return results;
}

}  // namespace clprobe::watch
