#include "experiment/ruling.hpp"

#include "catch.hpp"
#include "experiment/wording.hpp"

namespace clprobe::experiment {
namespace {

using Verdict = Ruling::Kind;
constexpr auto yes = Shown::yes;
constexpr auto no = Shown::no;
constexpr auto untried = Shown::not_run;

Showing here(Shown usual, Shown unoptimised, Shown setting = untried, Shown single = untried) {
  return {"A 1", "A", true, usual, unoptimised, setting, single};
}

Showing there(Shown usual, Shown unoptimised = untried, const char* maker = "B") {
  return {"other", maker, false, usual, unoptimised};
}

Evidence with_sign(Sign::Kind kind, std::vector<Showing> showings, Evidence rest = {}) {
  rest.signs.push_back({.kind = kind, .showings = std::move(showings)});
  rest.home_maker = "A";
  return rest;
}

Evidence with_dissent(Dissent dissent, Evidence rest = {}) {
  dissent.rivals = {"B 2"};
  if (rest.replay == Evidence::Replay::ended) dissent.contrast = {"argument 0 [0]", "1", "2", 1, 8};
  rest.dissent = std::move(dissent);
  rest.home_maker = "A";
  return rest;
}

struct Row {
  const char* name;
  Evidence evidence;
  Verdict kind;
  Severity severity = Severity::note;
  Blame blame = Blame::unknown;
};

std::vector<Row> rows_of_signs() {
  using enum Sign::Kind;
  const auto accused = [](const char* name, Evidence evidence) {
    return Row{name, std::move(evidence), Verdict::mistake, Severity::hazard, Blame::program};
  };
  const auto suspected = [](const char* name, Evidence evidence) {
    return Row{name, std::move(evidence), Verdict::suspected_mistake, Severity::hazard};
  };
  return {
      {"nothing", {}, Verdict::passed},
      accused("also unoptimised", with_sign(overrun, {here(yes, yes)})),
      accused("also with another maker", with_sign(order, {here(yes, no), there(yes)})),
      accused("hidden by the vectoriser", with_sign(order, {here(no, yes, yes)})),
      accused("by Oclgrind", {.signs = {{.kind = missing_wait, .is_from_oclgrind = true}}}),
      accused("after a crash",
              with_sign(index, {here(yes, yes)}, {.replay = Evidence::Replay::crashed})),
      {"only optimised", with_sign(order, {here(yes, no)}), Verdict::passed},
      {"only unoptimised", with_sign(order, {here(no, yes)}), Verdict::passed},
      {"ended by the setting", with_sign(order, {here(yes, yes, no)}), Verdict::passed},
      {"ended by single items", with_sign(order, {here(yes, yes, untried, no)}), Verdict::passed},
      {"twice by one maker", with_sign(order, {here(yes, no), there(yes, untried, "A")}),
       Verdict::passed},
      {"a race that Oclgrind rules out", with_sign(order, {here(yes, yes)}, {.is_clean = true}),
       Verdict::passed},
      suspected("around an uneven barrier",
                with_sign(order, {here(yes, yes), there(yes)}, {.has_uneven_barrier = true})),
      suspected("no two work-items meet",
                with_sign(order, {here(yes, yes, yes)}, {.has_clean_logs = true})),
      suspected("another maker lacks it", with_sign(overrun, {here(yes, yes), there(no)})),
      suspected("a binary", with_sign(overrun, {here(yes, untried)}, {.is_binary = true})),
      suspected("the rival has it", with_sign(order, {here(no, no), there(yes, yes)},
                                              with_dissent({.makers_against = 2}))),
      {"a race without effect", {.idle_race = Sign{.kind = conflict}}, Verdict::idle_race},
  };
}

std::vector<Row> rows_of_dissent() {
  const auto blamed = [](const char* name, Evidence evidence,
                         Severity severity = Severity::hazard) {
    return Row{name, std::move(evidence), Verdict::driver_is_wrong, severity, Blame::driver};
  };
  const auto open = [](const char* name, Evidence evidence) {
    return Row{name, std::move(evidence), Verdict::unexplained_dissent, Severity::hazard};
  };
  const Dissent steady{.is_cured_unoptimised = true, .rewritings_for = 3, .rewritings_against = 3};
  const Dissent two{.makers_against = 2};
  return {
      blamed("two makers", with_dissent(two)),
      blamed("and Oclgrind is silent", with_dissent(two, {.is_clean = true}), Severity::violation),
      blamed("but it may overflow", with_dissent(two, {.is_clean = true, .may_overflow = true})),
      blamed("one maker and a cure",
             with_dissent({.makers_against = 1, .is_cured_by_setting = true})),
      blamed("only its optimiser", with_dissent(steady)),
      blamed("its rewritings side with the setting",
             with_dissent({.is_cured_by_setting = true, .rewritings_against = 3})),
      blamed("a sign that only it shows",
             with_sign(Sign::Kind::order, {here(yes, yes), there(no)}, with_dissent(two))),
      blamed("a crash", with_dissent(two, {.replay = Evidence::Replay::crashed})),
      open("one against one", with_dissent({.makers_against = 1})),
      open("two against two", with_dissent({.makers_against = 2, .makers_for = 1})),
      open("both yield",
           with_dissent({.makers_against = 1, .is_cured_unoptimised = true, .rival_yields = true})),
      open("lock-step may hide a race", with_dissent(steady, {.may_be_racy = true})),
      open("it points into private memory",
           with_dissent(steady, {.may_leave_private_memory = true})),
      open("only lock-step changes it", with_dissent({.is_cured_unoptimised = true,
                                                      .is_cured_by_setting = true,
                                                      .rewritings_for = 3,
                                                      .rewritings_against = 3})),
      open("a helper may lose updates",
           with_dissent({.is_cured_by_setting = true, .rewritings_against = 3},
                        {.may_lose_updates = true})),
      open("neither build is steady", with_dissent({.is_cured_unoptimised = true})),
      open("a barrier may diverge", with_dissent(two, {.may_diverge = true})),
      open("SPIR-V may have a race", with_dissent(two, {.is_spirv = true})),
      open("only single items differ", with_dissent({.is_cured_in_single_items = true})),
      {"backed by a maker", with_dissent({.makers_against = 1, .makers_for = 1}),
       Verdict::other_is_wrong},
      {"the rival yields", with_dissent({.makers_against = 1, .rival_yields = true}),
       Verdict::other_is_wrong},
      {"its unoptimised build is alone",
       with_dissent({.is_cured_unoptimised = true, .rewritings_for = 5}), Verdict::other_is_wrong},
      {"sub-groups", with_dissent({.makers_against = 2, .allowance = Allowance::sub_groups}),
       Verdict::allowed},
  };
}

std::vector<Row> rows_of_ends() {
  using enum Evidence::Replay;
  return {
      {"no replay", {.replay = impossible}, Verdict::not_judged},
      {"only the replay dies", {.replay = crashed, .has_ended = true}, Verdict::not_judged},
      {"a crash alone", {.replay = crashed}, Verdict::unexplained_end, Severity::hazard},
      {"perhaps only slow", with_dissent({.makers_against = 2}, {.replay = hung}),
       Verdict::unexplained_end, Severity::hazard},
      {"perhaps misaligned",
       with_dissent({.makers_against = 2}, {.replay = crashed, .may_be_misaligned = true}),
       Verdict::unexplained_end, Severity::hazard},
      {"unlike its recording",
       {.deviation = Deviation()},
       Verdict::unexplained_deviation,
       Severity::hazard},
      {"by a clock", {.deviation = Deviation{.allowance = Allowance::machine}}, Verdict::allowed},
  };
}

TEST_CASE("each kind of evidence has its ruling, and each ruling its words") {
  std::set<Verdict> kinds;
  for (const auto& rows : {rows_of_signs(), rows_of_dissent(), rows_of_ends()}) {
    for (const auto& [name, evidence, kind, severity, blame] : rows) {
      INFO(name);
      const auto given = ruling(evidence);
      CHECK(given.kind == kind);
      CHECK(given.severity == severity);
      CHECK(given.blame == blame);
      const auto result = result_for(given, evidence);
      CHECK(result.failed() == given.is_failure());
      CHECK(result.mistake.has_value() == (blame == Blame::program));
      CHECK(result.summary.empty() != result.failed());
      kinds.insert(kind);
    }
  }
  CHECK(kinds.size() == static_cast<std::size_t>(Verdict::mistake) + 1);
}

TEST_CASE("a store that is lost between overlapping buffers is no fault of the driver") {
  const Evidence evidence{.has_ended = true,
                          .deviation = Deviation{},
                          .makers_agreeing = 2,
                          .has_overlapping_buffers = true};
  CHECK(text::contains(result_for(ruling(evidence), evidence).summary, "buffers overlap"));
  CHECK(ruling_on_recording(evidence).blame == Blame::unknown);
}

TEST_CASE("another machine's output is blamed only against two makers") {
  const auto kind_with = [](const Evidence& evidence) {
    return ruling_on_recording(evidence).kind;
  };
  CHECK(kind_with({.makers_agreeing = 1}) == Verdict::passed);
  CHECK(kind_with({.deviation = Deviation(), .makers_agreeing = 1}) ==
        Verdict::unexplained_deviation);
  CHECK(kind_with({.deviation = Deviation(), .makers_agreeing = 2}) == Verdict::driver_is_wrong);
  CHECK(kind_with(with_dissent({.makers_against = 2}, {.deviation = Deviation()})) ==
        Verdict::not_judged);
  CHECK(kind_with(with_sign(Sign::Kind::order, {here(yes, yes)}, {.deviation = Deviation()})) ==
        Verdict::mistake);
}

}  // namespace
}  // namespace clprobe::experiment
