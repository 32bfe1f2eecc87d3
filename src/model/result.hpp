#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/value.hpp"

namespace clprobe {

enum class Outcome : std::uint8_t { ok, odd, crashed, timeout, skipped, blocked };
// In rising order.
enum class Severity : std::uint8_t { note, hazard, violation };
// In rising order: hardly any program could tell; it takes something unusual; ordinary code meets
// it.
enum class Impact : std::uint8_t { pedantic, rare, everyday };
enum class Repeatability : std::uint8_t { always, flaky, in_sequence };
enum class Blame : std::uint8_t { driver, program, setup, unknown };
enum class Mistake : std::uint8_t {
  out_of_bounds,
  uninitialised,
  race,
  barrier,
  access,    // against a buffer's flags
  argument,  // of the wrong type or layout
  call,
  source,  // it does not build
  host_race,
  leak,
  other,
};

// Their spellings in reports.
std::string_view name_of(Outcome outcome);
std::string_view name_of(Severity severity);
std::string_view name_of(Impact impact);
std::string_view name_of(Repeatability repeatability);
std::string_view name_of(Blame blame);
std::string_view name_of(Mistake mistake);

// For a probe that is left out on purpose.
inline constexpr const char* prevented_by_risk = "risk";

// What came of one of a kernel's checks. The third is followed by the reason.
inline constexpr const char* check_passed = "passed";
inline constexpr const char* check_failed = "failed";
inline constexpr const char* check_not_run = "not run: ";
inline constexpr const char* check_cut_short = "not run: a mistake came first";

// The reason of a plain kernel file that is ok.
inline constexpr const char* only_built = "built, not launched";
// The result of `watch` that lists the calls which failed, the one for the call that the program
// has died of, and the one for a crash or a hang. No kernel has a hyphen in its name.
inline constexpr const char* failed_calls_id = "app.failed-calls";
inline constexpr const char* fatal_call_id = "app.fatal-call";
inline constexpr const char* program_end_id = "app.end-of-program";
// The note on a run that spends its time elsewhere than in kernels.
inline constexpr const char* time_spent_id = "app.time-spent";

// What one probe or set-up check found. docs/report-format.md describes each field.
struct Result {
  std::string id;
  Outcome outcome = Outcome::ok;
  std::string subject;
  std::string reason;
  std::string blocked_by;    // the id of the probe whose failure blocked this one
  std::string prevented_by;  // what kept it from running, if that is nothing about the driver
  std::string file;          // the user's, that it comes from
  std::string file_key;      // stands for that file's path, which is not saved
  std::string observed;
  std::string log;
  std::optional<std::uint64_t> milliseconds;
  std::optional<std::uint64_t> driver_milliseconds;
  // Of a kernel that was judged: what came of each check, and how many launches were looked at.
  Fields checks;
  Fields launches;
  Fields profile;  // of a watched kernel

  // The rest means something only if failed().
  Severity severity = Severity::note;
  std::optional<Impact> impact;  // none in older reports
  std::optional<Blame> blame;
  std::optional<Mistake> mistake;
  std::string fault;  // what goes wrong, without numbers. Read it through fault_in_words()
  std::string summary;
  std::string expected;
  std::string purpose;
  std::string advice;
  std::optional<bool> advice_tested;
  std::vector<std::string> workarounds;  // each piece of the advice that has passed by itself
  std::string spec;
  std::string test_file;             // that shows a fault which fuzzing has found
  std::vector<std::string> related;  // probes of the battery that fail on similar code
  std::string step;
  std::string call;
  std::string cause;
  Repeatability repeatability = Repeatability::always;
  std::uint64_t runs = 1;
  std::uint64_t failures = 1;

  // For a terminal, and never part of a saved report.
  std::string quoted_source;
  std::string whole_log;  // if `log` has lost the traces of build options
  std::string whole_path;

  // A saved report has these two in its id and its reason.
  bool is_build_of_file = false;
  bool is_only_built = false;

  Fields unknown;

  bool failed() const {
    return outcome == Outcome::odd || outcome == Outcome::crashed || outcome == Outcome::timeout;
  }
};

// Of a result or an oddity. Older reports have none, and nothing in them may be played down.
Impact impact_of(const auto& failure) { return failure.impact.value_or(Impact::everyday); }

// The sentence that goes before a failure's summary, or "" if the summary has to speak for itself.
std::string fault_in_words(const Result& failure);
// That sentence and the summary.
std::string failure_in_words(const Result& failure);

// A check of the set-up that says why a watched program fails, or would fail alone.
inline bool is_obstacle_to_program(const Result& check) {
  return check.failed() && check.blame == Blame::setup && check.severity > Severity::note &&
         check.id != "setup.watch";
}

// "atomics" for "atomics.add.int".
std::string_view area_of(std::string_view id);
// Whether a run only finds out as it goes that there is such a result.
inline bool is_found_by_running(std::string_view id) {
  return area_of(id) == "fuzz" || area_of(id) == "app";
}

}  // namespace clprobe
