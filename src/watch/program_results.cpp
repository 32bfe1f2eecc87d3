#include "watch/program_results.hpp"

#include <algorithm>

#include "opencl/headers.hpp"
#include "runner/symptom.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

Result failed_calls(const std::vector<FailedCall>& calls) {
  constexpr std::size_t most_in_summary = 3;
  text::Strings lines;
  for (const auto& [call, kernel, status, place, count] : calls) {
    lines.push_back(text::format("{}{} returned {}{}", call, kernel.empty() ? "" : " of " + kernel,
                                 status_name(status),
                                 count > 1 ? text::format(" {} times", count) : ""));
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
          .summary = text::join(lines, "; "),
          .expected = "CL_SUCCESS",
          .advice = "Check that the program expects these errors.",
          .advice_tested = false};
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
  const auto& threads = watched.threads;
  const auto telling =
      std::max_element(threads.begin(), threads.end(), [](const auto& a, const auto& b) {
        const auto rank = [](const recording::Thread& one) {
          return std::tuple(one.depth > 0, !one.kernel.view().empty(), one.calls);
        };
        return rank(a) < rank(b);
      });
  if (telling == threads.end()) return results;
  // A shell in between turns a crash into a status.
  const bool is_abrupt = telling->depth > 0 ? watched.was_ended || watched.status.code != 0
                                            : !watched.was_ended && !watched.status.crash.empty();
  if (is_abrupt) results.push_back({telling->place, abrupt_end(watched, *telling)});
  return results;
}

}  // namespace clprobe::watch
