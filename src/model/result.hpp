#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/value.hpp"

namespace clprobe {

enum class Outcome : std::uint8_t { ok, odd, crashed, timeout, skipped, blocked };
// In rising order.
enum class Severity : std::uint8_t { note, hazard, violation };
// In rising order: hardly any program could tell; it takes something unusual; ordinary code meets
// it.
enum class Impact : std::uint8_t { pedantic, rare, everyday };
enum class Repeatability : std::uint8_t { always, flaky, in_sequence };

// Their spellings in reports.
std::string_view name_of(Outcome outcome);
std::string_view name_of(Severity severity);
std::string_view name_of(Impact impact);
std::string_view name_of(Repeatability repeatability);

// For a probe that is left out on purpose.
inline constexpr const char* prevented_by_risk = "risk";

// What one probe or set-up check found. docs/report-format.md describes each field.
struct Result {
  std::string id;
  Outcome outcome = Outcome::ok;
  std::string subject;
  std::string reason;
  std::string blocked_by;    // the id of the probe whose failure blocked this one
  std::string prevented_by;  // what kept it from running, if that is nothing about the driver
  std::string file;          // the user's, that it comes from
  std::string observed;
  std::string log;
  std::optional<std::uint64_t> milliseconds;
  std::optional<std::uint64_t> driver_milliseconds;

  // The rest means something only if failed().
  Severity severity = Severity::note;
  std::optional<Impact> impact;  // none in older reports
  std::string summary;
  std::string expected;
  std::string purpose;
  std::string advice;
  std::optional<bool> advice_tested;
  std::string spec;
  std::string test_file;  // that shows a fault which fuzzing has found
  std::string step;
  std::string call;
  std::string cause;
  Repeatability repeatability = Repeatability::always;
  std::uint64_t runs = 1;
  std::uint64_t failures = 1;

  Fields unknown;
  bool was_saved_without_blocked_by = false;  // and is to be written so again

  bool failed() const {
    return outcome == Outcome::odd || outcome == Outcome::crashed || outcome == Outcome::timeout;
  }
};

// Of a result or an oddity. Older reports have none, and nothing in them may be played down.
Impact impact_of(const auto& failure) { return failure.impact.value_or(Impact::everyday); }

// "atomics" for "atomics.add.int".
std::string_view area_of(std::string_view id);

}  // namespace clprobe
