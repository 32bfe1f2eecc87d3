#include "model/result.hpp"

#include <array>

namespace clprobe {

std::string_view name_of(Outcome outcome) {
  constexpr std::array names{"ok", "odd", "crashed", "timeout", "skipped", "blocked"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(Severity severity) {
  constexpr std::array names{"note", "hazard", "violation"};
  return names.at(static_cast<std::size_t>(severity));
}

std::string_view name_of(Impact impact) {
  constexpr std::array names{"pedantic", "rare", "everyday"};
  return names.at(static_cast<std::size_t>(impact));
}

std::string_view name_of(Repeatability repeatability) {
  constexpr std::array names{"always", "flaky", "in-sequence"};
  return names.at(static_cast<std::size_t>(repeatability));
}

std::string_view name_of(Blame blame) {
  constexpr std::array names{"driver", "program", "setup", "unknown"};
  return names.at(static_cast<std::size_t>(blame));
}

std::string_view name_of(Mistake mistake) {
  constexpr std::array names{"out-of-bounds", "uninitialised", "race", "barrier",
                             "access",        "argument",      "call", "source",
                             "host-race",     "leak",          "other"};
  return names.at(static_cast<std::size_t>(mistake));
}

std::string_view area_of(std::string_view id) { return id.substr(0, id.find('.')); }

std::string fault_in_words(const Result& failure) {
  if (!failure.fault.empty()) return failure.fault + ".";
  // Only what a built-in probe checks is a promise of the device.
  const bool is_built_in = !is_found_by_running(failure.id) && area_of(failure.id) != "file" &&
                           area_of(failure.id) != "setup";
  // Some probes word their own complaint. The others' is a comparison, a status or a crash.
  const bool is_in_words =
      failure.outcome == Outcome::odd && failure.call.empty() &&
      failure.summary.find("expected " + failure.expected) == std::string::npos;
  if (!is_built_in || is_in_words || failure.purpose.empty()) return "";
  return "The device fails the check that " + failure.purpose + ".";
}

std::string failure_in_words(const Result& failure) {
  const auto fault = fault_in_words(failure);
  return fault.empty() ? failure.summary : fault + " Example: " + failure.summary;
}

}  // namespace clprobe
