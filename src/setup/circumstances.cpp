#include "setup/circumstances.hpp"

#include <algorithm>

#include "pool/machine_limits.hpp"
#include "runner/verdict.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// It replaces what the same check has said of the same subject.
void set_finding(Results& setup, Result finding) {
  std::erase_if(setup, [&](const Result& other) {
    return other.id == finding.id && other.subject == finding.subject;
  });
  setup.push_back(std::move(finding));
}

Result limit_finding(const os::Limit& limit, bool has_struck) {
  const Check check{"setup.limits", "no limit of the machine starves a driver", setting_of(limit)};
  return check.failed(
      {in_words(limit) +
           (has_struck ? ". Something failed under that limit, so it is not held against the driver"
                       : ", which can be too little for a driver"),
       "Raise the limit where it is set, in the login, the batch job or the container, to:\n" +
           how_to_raise(limit),
       has_struck ? Severity::hazard : Severity::note});
}

// Only a check that has run a driver or the loader knows its step.
std::optional<os::Limit> limit_behind(const Result& check) {
  if (!check.failed() || check.step.empty() || check.severity == Severity::note) return {};
  const bool has_crashed = check.outcome == Outcome::crashed;
  return limit_behind(
      Observation{Failure{.kind = has_crashed ? Failure::Kind::crash : Failure::Kind::refusal}});
}

}  // namespace

void check_limits(Results& setup) {
  Results findings;
  for (const auto& limit : machine_limits()) {
    if (is_tight(limit)) findings.push_back(limit_finding(limit, false));
  }
  for (auto& check : setup) {
    const auto limit = limit_behind(check);
    if (!limit) continue;
    set_finding(findings, limit_finding(*limit, true));
    check = Check{check.id, check.expected, check.subject}.blocked(
        result_of({.obstacle = Obstacle{Obstacle::Kind::breakdown, "", limit},
                   .log = std::string(text::trim(check.summary + "\n" + check.log))}));
  }
  append(setup, std::move(findings));
}

void report_obstacle(Results& setup, const Obstacle& obstacle, const DeviceReport& device) {
  if (obstacle.limit) return set_finding(setup, limit_finding(*obstacle.limit, true));
  if (obstacle.kind != Obstacle::Kind::busy) return;
  set_finding(setup,
              Check{"setup.busy", "the device gives a context", subject_for(device)}.failed(
                  {"it is busy: " + obstacle.detail + ", as when another program holds it",
                   "Try again when that program has ended. If there is none, check that the device "
                   "is switched on, and that this user may use it."}));
}

Result unshareable_device(const DeviceReport& device) {
  return Check{"setup.sharing", "several processes can use the device", subject_for(device)}.failed(
      {"it gives a context to only one process at a time, so clprobe went on with one worker",
       "Nothing is wrong. With --jobs 1, clprobe need not find that out.", Severity::note});
}

Result unfinished_run(const std::list<Journal::Entry>& entries) {
  text::Strings places;
  text::Strings ids;
  for (const auto& [probe, device] : entries) {
    const auto place = text::format("{} on {}", probe, device);
    if (!text::has(places, place)) places.push_back(place);
    // `fuzz` and `watch` have no --skip.
    if (!text::has(ids, probe) && !is_found_by_running(probe)) ids.push_back(probe);
  }
  return Check{"setup.journal", "the last run with this output file has ended"}.failed(
      {"the last run with this output file never ended. It was running " + text::join(places, ", "),
       ids.empty() ? "If the machine froze then, the same command may freeze it again."
                   : "If the machine froze then, leave out what was running:\n--skip " +
                         text::join(ids, ","),
       Severity::note});
}

std::string subject_for(const DeviceReport& device) {
  return text::format("[{}] {} ({})", device.number, device.name, device.platform);
}

}  // namespace clprobe
