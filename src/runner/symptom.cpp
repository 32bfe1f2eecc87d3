#include "runner/symptom.hpp"

#include <algorithm>
#include <array>

#include "opencl/headers.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "worker/breadcrumb.hpp"

namespace clprobe {
namespace {

using FailureKind = Failure::Kind;

// A driver may refuse any call with these, so they prove no violation.
bool is_out_of_resources(cl_int status) {
  return status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY ||
         status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

// Otherwise something else may have ended the worker: the system, or clprobe itself.
bool driver_ended_it(const Failure& death) {
  return death.inside_call && death.kind != FailureKind::killed;
}

std::string what_happened(const Failure& death) {
  if (death.kind == FailureKind::hang)
    return text::format("did not answer within {:g} s", death.seconds);
  if (death.kind == FailureKind::killed) return text::format("was killed ({})", death.signal);
  if (death.kind == FailureKind::crash) return text::format("crashed ({})", death.signal);
  return text::format("ended the process (exit status {})", death.status);
}

std::string where(const Failure& death) {
  if (death.call.empty()) return "before any driver was loaded";
  if (death.call == loading_step)
    return death.inside_call ? "while it was loaded" : "after loading";
  if (death.call == exiting_step) return "at exit";
  return (death.inside_call ? "in " : "after ") + death.call;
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

Severity severity_of(const Failure& failure) {
  if (failure.ends_worker()) {
    return driver_ended_it(failure) ? std::max(failure.severity, Severity::hazard)
                                    : Severity::hazard;
  }
  if (failure.kind == FailureKind::device_gone) return Severity::hazard;
  if (failure.kind == FailureKind::other_error) return Severity::note;
  const bool is_excused =
      failure.kind == FailureKind::refusal && is_out_of_resources(failure.status);
  return is_excused ? std::min(failure.severity, Severity::hazard) : failure.severity;
}

Symptom symptom_of(const Failure& failure) {
  if (!failure.known_cause.empty()) return {.message = failure.known_cause};
  if (auto message = text::signature(failure.message); !message.empty()) {
    return {.message = text::without_sub_group_names(text::without_overloads(message))};
  }
  const auto kind = failure.kind;
  if (kind == FailureKind::other_error || kind == FailureKind::device_gone) return {kind};
  if (kind < FailureKind::refusal) return {.severity = severity_of(failure)};
  // By step, not by call: a driver's own thread may crash during either of two calls.
  return {kind,
          failure.ends_worker() ? step_of(failure.call) : failure.call,
          failure.status,
          failure.signal,
          "",
          severity_of(failure)};
}

std::string signature_of(const Observation& seen) {
  const auto& failure = seen.failure.value();
  if (failure.kind < Failure::Kind::refusal) return "";
  if (!failure.message.empty()) return symptom_of(failure).message;
  if (!failure.ends_worker()) return status_name(failure.status);
  if (failure.kind == Failure::Kind::hang) return "hang";
  // A stray store ends in a fault or in any of the allocator's complaints.
  const auto lines = text::lines(text::trim(seen.log));
  const bool has_words =
      failure.signal == "SIGABRT" && !lines.empty() &&
      !text::matches_any({"*free*", "*alloc*", "*corrupt*", "*_chunk*"}, lines.back());
  return has_words ? text::signature(lines.back()) : "crash";
}

// Baselines hold these words.
std::string cause_of(const Failure& failure, const std::string& family) {
  const auto symptom = symptom_of(failure);
  if (!symptom.message.empty())
    return text::is_vague(symptom.message) ? family + ": " + symptom.message : symptom.message;
  if (symptom.kind == FailureKind::other_error) return "a different error code";
  if (symptom.kind == FailureKind::device_gone) return "the device has gone";
  const auto words =
      symptom.kind == FailureKind::unexpected ? "unexpected behaviour"
      : symptom.kind == FailureKind::refusal  ? symptom.place + " " + status_name(symptom.status)
      : symptom.kind == FailureKind::hang     ? "hangs at " + symptom.place
                                              : what_happened(failure) + " at " + symptom.place;
  return text::format("{} ({}): {}", family, name_of(symptom.severity), words);
}

std::string fault_of(const Failure& failure, const ProbeInfo& probe) {
  const auto kind = failure.kind;
  // Here the file may be at fault.
  if (!probe.file.empty())
    return kind == FailureKind::wrong_result ? "The result is not what the test expects" : "";
  if (probe.subject.empty() || kind == FailureKind::device_gone ||
      (failure.ends_worker() && !driver_ended_it(failure)))
    return "";
  const auto* start = kind == FailureKind::wrong_result  ? "Results are wrong for "
                      : kind == FailureKind::hang        ? "The driver hangs on "
                      : failure.ends_worker()            ? "The driver crashes on "
                      : kind != FailureKind::refusal     ? "The driver mishandles "
                      : step_of(failure.call) == "build" ? "The driver cannot build "
                                                         : "The driver returns an error for ";
  return start + probe.subject;
}

Complaint complaint_of(const Failure& failure) {
  if (!failure.ends_worker()) return failure.complaint;
  const auto observed = text::format("the {} {} {}", driver_ended_it(failure) ? "driver" : "worker",
                                     what_happened(failure), where(failure));
  return {(failure.case_label.empty() ? "" : failure.case_label + ": ") + observed +
              (failure.message.empty() ? "" : ": " + failure.message),
          failure.call == exiting_step ? "a clean exit" : "the call returns", observed};
}

}  // namespace clprobe
