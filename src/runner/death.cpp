#include "runner/death.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t longest_log = 1500;

double seconds_allowed(const Death& death) {
  return static_cast<double>(death.timeout.count()) / 1000;
}

std::string what_happened(const Death& death) {
  if (!death.status) return text::format("did not answer within {:g} s", seconds_allowed(death));
  if (death.status->killed) return text::format("was killed ({})", death.status->crash);
  if (!death.status->crash.empty()) return text::format("crashed ({})", death.status->crash);
  return text::format("ended the process (exit status {})", death.status->code);
}

std::string where(const Position& position) {
  if (position.call.empty()) return "before any driver was loaded";
  if (position.call == loading_step)
    return position.inside ? "while it was loaded" : "after loading";
  if (position.call == exiting_step) return "at exit";
  return (position.inside ? "in " : "after ") + position.call;
}

}  // namespace

std::string step_of(const std::string& call) {
  constexpr std::array<std::pair<const char*, const char*>, 19> steps{{
      {"clRelease", "release"},       {"clGetPlatform", "discovery"}, {"clGetDeviceI", "discovery"},
      {"clCreateContext", "context"}, {"clCreateCommand", "context"}, {"clCreateProgram", "build"},
      {"clBuild", "build"},           {"clCompile", "build"},         {"clLink", "build"},
      {"clGetProgram", "build"},      {"clCreateKernel", "build"},    {"clSetKernel", "launch"},
      {"clEnqueueNDRange", "launch"}, {"clEnqueueTask", "launch"},    {"clFinish", "launch"},
      {"clFlush", "launch"},          {"clWaitForEvents", "launch"},  {loading_step, "load"},
      {exiting_step, "exit"},
  }};
  for (const auto& [prefix, step] : steps) {
    if (call.starts_with(prefix)) return step;
  }
  return call.empty() ? "load" : "call";
}

Attempt attempt_ended_by(const Death& death) {
  if (death.was_only_slow) {
    return {.result = {.outcome = Outcome::blocked,
                       .reason = text::format(
                           "the driver answers, but needs more than {:g} s for it: raise --timeout",
                           seconds_allowed(death))}};
  }
  const auto& position = death.position;
  const auto& label = position.whereabouts.case_label;
  const auto last_words = death.status ? text::last_words(death.output) : "";
  // Otherwise something else may be to blame: the system, or clprobe itself.
  const bool driver_did_it = position.inside && !(death.status && death.status->killed);

  Attempt attempt{.shared_program = position.whereabouts.shared_program};
  auto& result = attempt.result;
  result.outcome = death.status ? Outcome::crashed : Outcome::timeout;
  result.severity =
      driver_did_it ? std::max(position.whereabouts.severity, Severity::hazard) : Severity::hazard;
  result.step = step_of(position.call);
  if (position.call.starts_with("cl")) result.call = position.call;
  result.expected = position.call == exiting_step ? "a clean exit" : "the call returns";
  result.observed = text::format("the {} {} {}", driver_did_it ? "driver" : "worker",
                                 what_happened(death), where(position));
  result.summary = (label.empty() ? "" : label + ": ") + result.observed +
                   (last_words.empty() ? "" : ": " + last_words);
  result.log = text::shortened(text::trim(death.output), longest_log);

  // By step, not by call: a driver's own thread may crash during either of two calls.
  attempt.symptom_is_telling = !last_words.empty();
  attempt.symptom = attempt.symptom_is_telling ? text::signature(last_words)
                    : death.status             ? what_happened(death) + " at " + result.step
                                               : "hangs at " + result.step;
  return attempt;
}

}  // namespace clprobe
