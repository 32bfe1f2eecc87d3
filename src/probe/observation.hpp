#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "model/result.hpp"
#include "os/limits.hpp"

// What one run of a job has shown. Decisions read its typed fields. Sentences are only passed on.
namespace clprobe {

// A failure in the probe's own words.
struct Complaint {
  std::string summary;
  std::string expected;
  std::string observed;
};

struct Failure {
  enum class Kind : std::uint8_t {
    unexpected,    // any expectation that has no kind of its own
    wrong_result,  // a value or a text, which a kernel may have made
    refusal,       // of `call`, with `status`
    other_error,   // an invalid `call` is refused, but with the wrong `status`
    device_gone,
    // These end the worker, in or after `call`.
    crash,   // by `signal`
    killed,  // by `signal`, from outside
    exit,    // with `status`
    hang,    // for `seconds`
  };

  Kind kind = Kind::unexpected;
  Severity severity = Severity::violation;  // as the probe rates a failure at that point
  Impact impact = Impact::everyday;         // at most, from what has gone right before
  std::string case_label;
  std::string call;
  bool inside_call = false;
  int status = 0;
  std::string signal;
  double seconds = 0;
  bool only_sign_of_zero = false;
  bool nothing_stored = false;
  bool spares_some_rounds = false;  // or tries, of a race
  std::string launch;               // the range of the last one before it
  std::string message;  // the driver's: a compiler's first error, or a process's last words
  Complaint complaint;  // none if the worker has ended
  // What ProbeInfo::diagnose knows. Failures with one known cause are one oddity.
  std::string known_cause;
  std::string advice;
  std::string spec;  // if another section than the probe's rules this case

  bool ends_worker() const { return kind >= Kind::crash; }
};

// Why a probe neither passed nor failed.
struct Obstacle {
  enum class Kind : std::uint8_t {
    // These make it skipped.
    unclaimed,     // by the device
    inapplicable,  // as the probe has found
    risky,         // for a GPU
    hung_gpu,      // by an earlier job
    // These make it blocked.
    unanswered,  // the loader lacks a function, or the driver a property
    too_slow,    // for `detail` seconds
    unconfirmed,
    no_worker,
    out_of_memory,
    breakdown,  // a failure that `limit` may have caused
    internal_error,
    busy,  // another process may hold the device
    // These follow from the failure of a probe.
    failed_prerequisite,  // `detail`
    family_timed_out,     // `detail`
    device_lost,          // when `detail` hung
  };

  Kind kind = Kind::internal_error;
  std::string detail;              // or else the whole reason
  std::optional<os::Limit> limit;  // of the machine, which may be the cause
};

struct Observation {
  std::optional<Failure> failure;
  std::optional<Obstacle> obstacle;
  bool shared_program = false;  // its program held other probes' code
  Fields facts;
  std::string measurement;
  std::string log;        // of a build, or all that a dying worker has printed
  std::string whole_log;  // if that has lost the traces of the user's build options
  std::string output;     // what the process has printed meanwhile
  std::optional<std::uint64_t> milliseconds;
  std::optional<std::uint64_t> driver_milliseconds;
  std::set<std::string> launches;  // their ranges, in a run without the optimiser
  std::string handed_over;         // for the job to go on with in a new process
  bool is_worker_full = false;     // of what failed probes have left behind

  bool passed() const { return !failure && !obstacle; }
  bool is(Failure::Kind kind) const { return failure && failure->kind == kind; }
  bool is_blocked() const { return obstacle && obstacle->kind >= Obstacle::Kind::unanswered; }
};

}  // namespace clprobe
