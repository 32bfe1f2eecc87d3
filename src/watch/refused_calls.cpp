#include "watch/refused_calls.hpp"

#include <algorithm>

#include "runner/symptom.hpp"
#include "text/format.hpp"
#include "watch/refusal_words.hpp"

namespace clprobe::watch {
namespace {

using FailedCalls = std::vector<FailedCall>;

bool leads_to(const FailedCall& earlier, const FailedCall& later) {
  if (earlier.process != later.process) return false;
  const auto* condition = later.condition();
  // Once a device is down, every call says so.
  if (condition == nullptr) return earlier.may_be_late && later.may_be_late && !earlier.is_overcome;
  if (!earlier.kernel.empty() && earlier.kernel != later.kernel) return false;
  return std::any_of(condition->follows.begin(), condition->follows.end(),
                     [&](auto start) { return !start.empty() && earlier.call.starts_with(start); });
}

// The first failure of the chain that ends in this one.
const FailedCall* origin_of(const FailedCall& call, const FailedCalls& calls) {
  const auto* origin = &call;
  for (const auto* earlier = origin; earlier != calls.data();) {
    if (leads_to(*--earlier, *origin)) origin = earlier;
  }
  return origin;
}

Result result_on(const char* id, const Explanation& explanation) {
  const bool is_mistake = explanation.blame == Blame::program;
  return {.id = id,
          .outcome = Outcome::odd,
          .observed = explanation.words,
          .blame = explanation.blame,
          .mistake = is_mistake ? std::optional(Mistake::call) : std::nullopt,
          .summary = explanation.words,
          .expected = "CL_SUCCESS",
          .advice = explanation.advice,
          .advice_tested = false};
}

Result result_on_fatal(const FailedCall& call, const std::vector<DeviceReport>& devices) {
  auto result = result_on(fatal_call_id, explain(call, devices));
  // No call shows whether it could have done without one.
  if (call.breaks("missing-device"))
    result.summary += ". The program then used no device, and failed at once";
  result.severity = Severity::hazard;
  result.impact = Impact::everyday;
  result.step = step_of(call.call);
  result.call = call.call;
  return result;
}

// A program that looks for a device may not use the platform on which it has found none.
recording::Place place_for(const FailedCall& call) {
  return call.breaks("missing-device") ? recording::Place{.driver = UINT32_MAX} : call.place;
}

// `cause` is the id of the result on the fatal call, if there is one.
PlacedResult list_of(const FailedCalls& calls, const FailedCall* fatal, const std::string& cause,
                     const std::vector<DeviceReport>& devices) {
  struct Entry {
    const FailedCall* call;
    Explanation explanation;
    std::string cause;
  };
  std::vector<Entry> entries;
  for (const auto& call : calls) {
    auto explanation = explain(call, devices);
    // That is how programs look for a device.
    if (call.breaks("missing-device") && call.is_overcome) explanation.blame = Blame::unknown;
    const auto* origin = origin_of(call, calls);
    // It is no more the program's fault than the failure that has led to it.
    if (origin != &call) explanation.blame = Blame::unknown;
    if (call.is_failed_build()) explanation.advice = "See the finding on that build.";
    const auto& own_cause = call.cause.empty() ? origin->cause : call.cause;
    entries.push_back({&call, std::move(explanation), origin == fatal ? cause : own_cause});
  }
  const auto lines_of = [&] {
    text::Strings lines;
    for (const auto& one : entries) lines.push_back(one.explanation.words);
    return lines;
  };
  const auto in_order = text::join(lines_of(), "\n");
  // What another result explains is said here only if there is nothing else.
  const auto is_explained = [](const Entry& one) { return !one.cause.empty(); };
  if (!std::all_of(entries.begin(), entries.end(), is_explained))
    std::erase_if(entries, is_explained);
  std::stable_partition(entries.begin(), entries.end(),
                        [](const Entry& one) { return one.explanation.blame != Blame::unknown; });
  constexpr std::size_t most_in_summary = 3;
  auto lines = lines_of();
  if (lines.size() > most_in_summary) {
    lines[most_in_summary] = text::format("And {} more", lines.size() - most_in_summary);
    lines.resize(most_in_summary + 1);
  }
  const auto& first = entries.front();
  auto result = result_on(failed_calls_id, first.explanation);
  result.observed = in_order;
  result.impact = Impact::rare;
  result.summary = text::join(lines, ". ");
  result.cause = first.cause;
  if (first.call->is_made_up_for) {
    result.advice = first.explanation.blame == Blame::unknown && !first.call->may_be_late
                        ? "The program went on. Check that it expects these errors."
                        : "The program went on, so it may expect this. If not: " + result.advice;
  }
  return {place_for(first.cause.empty() || fatal == nullptr ? *first.call : *fatal),
          std::move(result)};
}

}  // namespace

const FailedCall* fatal_call(const Watched& watched) {
  const auto& threads = watched.threads;
  const auto& calls = watched.failed_calls;
  // One that has ended within a later call was still at work.
  const bool is_in_call =
      std::any_of(threads.begin(), threads.end(), [](const auto& one) { return one.depth > 0; });
  if (watched.status.code == 0 || watched.was_ended || os::is_ended_from_outside(watched.status) ||
      is_in_call)
    return nullptr;
  const auto last = std::find_if(calls.rbegin(), calls.rend(),
                                 [](const FailedCall& one) { return !one.is_overcome; });
  return last != calls.rend() ? origin_of(*last, calls) : nullptr;
}

std::vector<PlacedResult> results_on_calls(const Watched& watched,
                                           const std::vector<DeviceReport>& devices) {
  std::vector<PlacedResult> results;
  if (watched.failed_calls.empty()) return results;
  const auto* fatal = fatal_call(watched);
  auto cause = fatal != nullptr ? fatal->cause : "";
  if (fatal != nullptr && cause.empty() && !fatal->is_failed_build()) {
    results.push_back({place_for(*fatal), result_on_fatal(*fatal, devices)});
    cause = fatal_call_id;
  }
  results.push_back(list_of(watched.failed_calls, fatal, cause, devices));
  return results;
}

}  // namespace clprobe::watch
