#include "runner/verdict.hpp"

#include "catch.hpp"
#include "runner/confirmation.hpp"
#include "runner/symptom.hpp"
#include "text/format.hpp"

namespace clprobe::verdicts {
namespace {

using Kind = Failure::Kind;

Observation failing(Kind kind, int status = 0, bool inside_call = true) {
  return {.failure = Failure{
              .kind = kind, .call = "clFinish", .inside_call = inside_call, .status = status}};
}
Observation in_shared_program(Observation seen) {
  seen.shared_program = true;
  return seen;
}

const Observation pass;
const Observation wrong = failing(Kind::wrong_result);
const Observation wrong_at_64{Failure{.kind = Kind::wrong_result, .launch = "64"}};
const Observation crash = failing(Kind::crash);
const Observation hang = failing(Kind::hang);
const Observation no_worker{.obstacle = Obstacle{Obstacle::Kind::no_worker}};

enum Circumstance : std::uint8_t {
  none = 0,
  used_worker = 1,
  after_risk = 2,
  bad_neighbour = 4,
  rerun_in_used_worker = 8
};

struct Row {
  const char* name;
  std::vector<Observation> script;  // what each run shows, which must be just those asked for
  const char* expected;
  int circumstances = none;
};

const std::vector<Row> rows{
    {"a pass", {pass}, "ok"},
    {"a skip", {{.obstacle = Obstacle{Obstacle::Kind::inapplicable}}}, "skipped"},
    {"a slow driver", {{.obstacle = Obstacle{Obstacle::Kind::too_slow}}}, "blocked"},
    {"a steady crash", {crash, crash}, "crashed violation always 2/2"},
    {"a crash outside the driver",
     {failing(Kind::crash, 0, false), failing(Kind::crash, 0, false)},
     "crashed hazard always 2/2"},
    {"a kill", {failing(Kind::killed), failing(Kind::killed)}, "crashed hazard always 2/2"},
    {"a refusal",
     {failing(Kind::refusal, CL_INVALID_VALUE), failing(Kind::refusal, CL_INVALID_VALUE)},
     "odd violation always 2/2"},
    {"a lack of resources",
     {failing(Kind::refusal, CL_OUT_OF_RESOURCES), failing(Kind::refusal, CL_OUT_OF_RESOURCES)},
     "odd hazard always 2/2"},
    {"another error code",
     {failing(Kind::other_error), failing(Kind::other_error)},
     "odd note always 2/2"},
    {"a steady wrong result",
     {wrong, wrong, wrong, wrong, wrong, wrong},
     "odd violation always 5/5"},
    {"a fault of the optimiser",
     {wrong, wrong, wrong, wrong, wrong, pass, pass},
     "odd violation always 5/5 Build"},
    {"a cure only in a used worker",
     {wrong, wrong, wrong, wrong, wrong, pass, wrong},
     "odd violation always 5/5"},
    {"a cure that leaves the failing launch out",
     {wrong_at_64, wrong_at_64, wrong_at_64, wrong_at_64, wrong_at_64, {.launches = {"32"}}},
     "odd violation always 5/5"},
    {"a wrong result now and then", {wrong, wrong, wrong, pass, wrong}, "odd violation flaky 4/5"},
    {"a wrong result once", {wrong, pass, pass}, "odd violation flaky 1/3"},
    {"a crash at the third try", {wrong, pass, crash}, "crashed violation flaky 2/3"},
    {"a steady hang", {hang, hang}, "timeout violation always 2/2"},
    {"a hang once", {hang, pass}, "timeout note flaky 1/2"},
    {"no worker to confirm", {crash, no_worker}, "crashed violation always 1/1"},
    {"a sequence", {wrong, pass, pass, wrong, wrong}, "odd violation in-sequence 3/5", used_worker},
    {"a sequence that breaks",
     {wrong, pass, pass, wrong, pass},
     "odd violation flaky 2/5",
     used_worker},
    {"a shared program",
     {in_shared_program(crash), pass, pass, crash, crash},
     "crashed violation in-sequence 3/5 Split"},
    {"a neighbour's crash",
     {in_shared_program(crash), pass, pass, crash, crash},
     "ok",
     bad_neighbour},
    {"a crash once, beside a failing neighbour",
     {in_shared_program(crash), pass, pass, pass},
     "crashed violation flaky 1/4",
     bad_neighbour},
    {"a hang once, beside a neighbour that does not hang",
     {in_shared_program(hang), pass},
     "timeout note flaky 1/2",
     bad_neighbour},
    {"a wrong result beside a crash",
     {in_shared_program(wrong), pass, pass, pass},
     "odd violation flaky 1/4",
     bad_neighbour},
    {"damage by another probe", {wrong, pass}, "ok", after_risk},
    {"a crash after another probe's damage",
     {crash, crash},
     "crashed violation always 2/2",
     after_risk},
    {"a used worker that agrees",
     {crash, crash},
     "crashed violation always 2/2",
     rerun_in_used_worker},
    {"a used worker that hides it",
     {crash, pass, crash},
     "crashed violation always 2/2",
     rerun_in_used_worker},
};

std::string in_short(const Result& result) {
  if (!result.failed()) return std::string(name_of(result.outcome));
  const auto advice = result.advice.substr(0, result.advice.find(' '));
  return std::string(text::trim(
      text::format("{} {} {} {}/{} {}", name_of(result.outcome), name_of(result.severity),
                   name_of(result.repeatability), result.failures, result.runs, advice)));
}

Probe kernel_probe() { return {{.id = "args.x", .kernel = {Source::verbatim("k", ""), "k"}}}; }

Evidence played(const Row& row, const std::string& words) {
  const auto is = [&](Circumstance one) { return (row.circumstances & one) != 0; };
  Evidence evidence{.has_failing_neighbour = is(bad_neighbour)};
  auto& runs = evidence.runs;
  std::optional purpose = Run::Purpose::first;
  for (auto seen : row.script) {
    if (seen.failure) seen.failure->complaint = {words + std::to_string(runs.size()), words, words};
    const bool is_used =
        runs.empty() ? is(used_worker) : runs.size() == 1 && is(rerun_in_used_worker);
    runs.push_back({purpose.value(), seen, !is_used, runs.empty() && is(after_risk)});
    purpose = next_run(kernel_probe(), runs);
    if (!purpose) purpose = next_cure(kernel_probe(), runs);
  }
  CHECK_FALSE(purpose.has_value());
  return evidence;
}

}  // namespace

TEST_CASE("the runs of a probe, and no sentence in them, decide what is run next and the result") {
  for (const auto& row : rows) {
    for (const auto* words : {"", "smoke.build failed", "CL_INVALID_WORK_GROUP_SIZE"}) {
      INFO(row.name);
      CHECK(in_short(verdict(kernel_probe(), played(row, words)).result) == row.expected);
    }
  }
}

TEST_CASE("a failure after a risky probe is not reported until it is confirmed") {
  const Evidence evidence{{{.seen = wrong, .followed_risk = true}}};
  CHECK(verdict(kernel_probe(), evidence).result.outcome == Outcome::blocked);
}

TEST_CASE("a missing function is one cause, whatever its overload") {
  const auto cause = [](const char* message) { return cause_of({.message = message}, message); };
  CHECK(cause("Unresolved '_Z4loadP12atomic_float'") ==
        cause("Unresolved '_Z4loadP13atomic_double'"));
  CHECK(cause("Unresolved '_Z4loadPf'") != cause("Unresolved '_Z5storePf'"));
}

}  // namespace clprobe::verdicts
