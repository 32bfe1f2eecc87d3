#include <array>
#include <map>
#include <random>

#include "catch.hpp"
#include "runner/dispatcher.hpp"
#include "text/format.hpp"

using namespace clprobe;

namespace {

// A device on which probes end as told, and every failure is confirmed.
struct ScriptedDevice {
  Catalog catalog;
  std::map<std::string, Result> endings;
  text::Strings started;
  text::Strings started_cold;  // in a lane that had no worker ready
  std::map<std::string, Job> jobs;
  std::vector<text::Strings> workers;  // what each has done, with "!" before a confirmation
  Findings findings;
  std::minstd_rand random;

  void add(ProbeInfo info, Result ending = {}) {
    ending.id = info.id;
    endings[info.id] = std::move(ending);
    catalog.add(std::move(info), [](Rig& /*rig*/) {});
  }

  Plan planned() const {
    std::vector<const Probe*> probes;
    for (const auto& probe : catalog.probes()) probes.push_back(&probe);
    return make_plan(probes);
  }

  void run(Staffing staffing = {}, bool confirm = true, std::size_t devices = 1) {
    const auto plan = planned();
    const Fields no_claims;
    Dispatcher dispatcher(plan, std::vector(devices, Claims(no_claims)), staffing, confirm);
    const auto lanes = staffing.lanes();
    std::vector<std::size_t> worker_of(lanes);
    while (!dispatcher.is_finished()) {
      const auto lane = random() % lanes;
      const auto& assignment = dispatcher.assignment(lane);
      if (!assignment) continue;
      if (!assignment->keeps_worker) {
        worker_of[lane] = workers.size();
        workers.emplace_back();
        if (workers.size() > 10 * devices * plan.size()) FAIL("workers are started without end");
      }
      const auto& task = assignment->task;
      if (task && !assignment->keeps_worker) started_cold.push_back(plan[task->position].probe->id);
      dispatcher.complete(lane,
                          task ? perform(*task, workers[worker_of[lane]])
                               : Completion{.has_worker = assignment->chore != Chore::end_worker});
    }
    findings = dispatcher.findings().front();
    CHECK(dispatcher.probes_done() == devices * plan.size());
  }

  Completion perform(const Task& task, text::Strings& worker) {
    const auto& id = catalog.probes()[task.position].id;
    if (!task.is_confirmation && !worker.empty() && text::contains(worker.back(), "invalid")) {
      CHECK(task.sighting.followed_risk);
    }
    worker.push_back((task.is_confirmation ? "!" : "") + id);
    if (!task.is_confirmation) {
      started.push_back(id);
      jobs[id] = task.sighting.job;
    }
    const auto& result = endings[id];
    const bool is_shared = !jobs[id].shared_parts.empty() &&
                           (!task.is_confirmation || result.repeatability != Repeatability::always);
    return {.sighting = {.attempt = {.result = result, .shared_program = is_shared}},
            .taken = std::chrono::milliseconds(random() % 100),
            .has_worker = result.outcome == Outcome::ok || result.outcome == Outcome::odd};
  }

  const std::string& reason(std::size_t position) const {
    return findings.results.at(position).reason;
  }
};

KernelSpec kernel_saying(const std::string& words) { return {Source::verbatim(words, words)}; }

}  // namespace

TEST_CASE("a failure blocks all that comes after it, and is named as the reason") {
  ScriptedDevice device;
  device.add({.id = "args.root"}, {.outcome = Outcome::crashed});
  device.add({.id = "args.child", .after = {"args.root"}});
  device.add({.id = "args.grandchild", .after = {"args.child"}});
  device.add({.id = "args.stranger"});
  device.run();
  CHECK(device.started == text::Strings{"args.root", "args.stranger"});
  CHECK(device.reason(2) == "args.root failed");
}

TEST_CASE("a flaky failure blocks nothing") {
  ScriptedDevice device;
  device.add({.id = "args.root"}, {.outcome = Outcome::odd, .repeatability = Repeatability::flaky});
  device.add({.id = "args.child", .after = {"args.root"}});
  device.run();
  CHECK(device.started == text::Strings{"args.root", "args.child"});
}

TEST_CASE("a failed control blocks the kernels that use its word, outside comments") {
  ScriptedDevice device;
  device.add({.id = "barrier.basic", .controls = {"barrier"}}, {.outcome = Outcome::odd});
  device.add({.id = "args.user", .kernel = kernel_saying("barrier(0);")});
  device.add({.id = "args.talker", .kernel = kernel_saying("// no barrier here")});
  device.run();
  CHECK(device.started == text::Strings{"barrier.basic", "args.talker"});
}

TEST_CASE("two time-outs block the rest of a family only") {
  ScriptedDevice device;
  for (const auto* id : {"args.slow.a", "args.slow.b", "args.slow.c"}) {
    device.add({.id = id}, {.outcome = Outcome::timeout});
  }
  device.add({.id = "args.quick"});
  device.run();
  CHECK(device.started == text::Strings{"args.slow.a", "args.slow.b", "args.quick"});
  CHECK(device.reason(2) == "two probes of args.slow timed out");
}

TEST_CASE("a fact is true if shown, false if refuted or disclaimed, and otherwise absent") {
  ScriptedDevice device;
  device.add({.id = "args.works", .fact = "shown"});
  device.add({.id = "args.fails", .fact = "refuted"}, {.outcome = Outcome::odd});
  device.add({.id = "args.skipped", .needs = {needs::extension("cl_none")}, .fact = "disclaimed"});
  device.add({.id = "args.blocked", .after = {"args.fails"}, .fact = "unknown"});
  device.run();
  const auto& facts = device.findings.facts;
  CHECK(*field(facts, "shown") == Value(true));
  CHECK(*field(facts, "refuted") == Value(false));
  CHECK(*field(facts, "disclaimed") == Value(false));
  CHECK(field(facts, "unknown") == nullptr);
}

TEST_CASE("all is done, and no worker goes on to a task that its past could upset") {
  const auto lanes = static_cast<std::size_t>(GENERATE(1, 2, 3, 6, 10, 12, 20, 32));
  const auto devices = static_cast<std::size_t>(GENERATE(1, 2, 3));
  ScriptedDevice device;
  device.random.seed(static_cast<unsigned>(GENERATE(1, 2, 3)));
  device.add({.id = std::string(smoke_test_id)});
  const std::map<std::string, Isolation> kinds{{"plain", Isolation::none},
                                               {"damaging", Isolation::damaging},
                                               {"invalid", Isolation::invalid_call},
                                               {"ending", Isolation::ends_process},
                                               {"exclusive", Isolation::exclusive}};
  const std::array costs{Cost::usual, Cost::long_build, Cost::second_context, Cost::crash,
                         Cost::sleep};
  for (const std::string round : {"a", "b", "c", "d", "e", "f", "g"}) {
    for (const auto& [kind, isolation] : kinds) {
      for (const auto outcome : {Outcome::ok, Outcome::odd, Outcome::crashed}) {
        ProbeInfo info{.id = text::format("args.{}-{}-{}", kind, name_of(outcome), round),
                       .kernel = {Source::verbatim(round, ""), kind},
                       .isolation = isolation,
                       .cost = costs.at(device.random() % costs.size())};
        if (round > "d") info.after = {text::format("args.{}-ok-a", kind)};
        device.add(std::move(info), {.outcome = outcome});
      }
    }
  }
  device.run({lanes, spare_seats(lanes) == 0}, true, devices);

  const auto is = [](const std::string& task, const char* words) {
    return text::contains(task, words);
  };
  for (const auto& tasks : device.workers) {
    for (std::size_t i = 1; i < tasks.size(); ++i) {
      const auto& before = tasks[i - 1];
      const auto& task = tasks[i];
      INFO(before << ", then " << task);
      CHECK_FALSE((is(before, "ending") || is(task, "ending")));
      if (is(task, "!")) {
        CHECK((is(before, "!") && is(task, "odd") && !is(task, "damaging")));
        CHECK(is(before, "invalid") == is(task, "invalid"));
      }
      if (is(before, "damaging") || is(before, "invalid")) {
        CHECK((is(task, "damaging") || is(task, "invalid")));
      }
    }
  }
}

TEST_CASE("probes that may damage the driver share a worker only if failures are confirmed") {
  const bool confirm = GENERATE(true, false);
  ScriptedDevice device;
  for (const auto* id : {"args.a", "args.b", "args.c"}) {
    device.add({.id = id, .isolation = Isolation::damaging});
  }
  device.run({}, confirm);
  CHECK(device.workers.size() == (confirm ? 1 : 3));
}

TEST_CASE("a worker runs the risky probes before it makes way for a confirmation") {
  ScriptedDevice device;
  device.add({.id = "args.odd"}, {.outcome = Outcome::odd});
  device.add({.id = "args.risky", .isolation = Isolation::damaging});
  device.run();
  CHECK(device.workers == std::vector<text::Strings>{{"args.odd", "args.risky"}, {"!args.odd"}});
}

TEST_CASE("a kernel that crashes alone leaves its program, and two that do not split it") {
  const auto repeatability = GENERATE(Repeatability::always, Repeatability::in_sequence);
  ScriptedDevice device;
  const auto source = Source::verbatim("shared", "");
  for (const std::string name : {"a", "b", "c", "d"}) {
    device.add(
        {.id = "args." + name,
         .kernel = {.source = source, .name = name, .own_options = "-D" + name}},
        {.outcome = name < "c" ? Outcome::crashed : Outcome::ok, .repeatability = repeatability});
  }
  device.run();
  CHECK(device.jobs["args.a"].shared_options == "-Da -Db -Dc -Dd");
  CHECK(device.jobs["args.b"].shared_parts == text::Strings{"b", "c", "d"});
  CHECK(device.jobs["args.c"].shared_parts ==
        (repeatability == Repeatability::always ? text::Strings{"c", "d"} : text::Strings{}));
}

TEST_CASE("a run ends although many probes that run alone are left for many lanes") {
  ScriptedDevice device;
  for (int i = 0; i < 100; ++i) {
    device.add({.id = text::format("args.p{}", i),
                .isolation = i < 85 ? Isolation::none : Isolation::exclusive});
  }
  device.run({20});
  CHECK(device.started.size() == 100);
}

TEST_CASE("a worker is ready for a probe that runs alone, however many have crashed") {
  ScriptedDevice device;
  device.random.seed(static_cast<unsigned>(GENERATE(1, 2, 3, 4, 5)));
  for (int i = 0; i < 100; ++i) device.add({.id = text::format("args.plain{}", i)});
  for (int i = GENERATE(2, 12); i > 0; --i) {
    device.add({.id = text::format("args.crash{}", i), .cost = Cost::crash},
               {.outcome = Outcome::crashed});
  }
  device.add({.id = "args.alone", .isolation = Isolation::exclusive});
  device.run({12});
  CHECK(device.started.back() == "args.alone");
  CHECK_FALSE(text::has(device.started_cold, "args.alone"));
}

TEST_CASE("a failure after a risky probe is not reported until it is confirmed") {
  ScriptedDevice device;
  device.add({.id = "args.risky", .isolation = Isolation::damaging});
  device.add({.id = "args.next", .isolation = Isolation::damaging}, {.outcome = Outcome::odd});
  const auto plan = device.planned();
  const Fields no_claims;
  Dispatcher dispatcher(plan, {Claims(no_claims)}, {}, true);
  for (const auto* id : {"args.risky", "args.next"}) {
    auto sighting = dispatcher.assignment(0).value().task.value().sighting;
    sighting.attempt.result = device.endings[id];
    dispatcher.complete(0, {.sighting = sighting, .has_worker = true});
  }
  CHECK(dispatcher.findings().front().results.at(1).outcome == Outcome::blocked);
}

TEST_CASE("what fails beside a hang that costs the device is not blamed on the driver") {
  ScriptedDevice device;
  for (const std::string name : {"before", "hang", "healthy", "beside", "after"}) {
    device.add({.id = "args." + name});
  }
  const auto plan = device.planned();
  const Fields no_claims;
  Schedule schedule(plan, Claims(no_claims));
  const auto end_as = [&](std::size_t position, Outcome outcome, bool is_doubted) {
    schedule.record_first(position, {.attempt = {.result = {.outcome = outcome}}});
    if (is_doubted) schedule.doubt(position);
  };
  schedule.take(0);
  end_as(0, Outcome::crashed, true);
  for (std::size_t i = 1; i < plan.size(); ++i) schedule.take(i);
  end_as(2, Outcome::odd, false);
  end_as(3, Outcome::odd, true);
  end_as(1, Outcome::timeout, true);
  schedule.abandon(1);
  end_as(4, Outcome::odd, true);

  std::vector<Outcome> outcomes;
  for (const auto& result : sum_up(plan, schedule.standings()).results) {
    outcomes.push_back(result.outcome);
  }
  CHECK(outcomes == std::vector{Outcome::crashed, Outcome::timeout, Outcome::odd, Outcome::blocked,
                                Outcome::blocked});
  CHECK(schedule.finished() == plan.size());
}

TEST_CASE("a missing function is one cause, whatever its overload") {
  const auto cause = [](const char* symptom) {
    return cause_of({}, {.symptom = symptom, .symptom_is_telling = true});
  };
  CHECK(cause("Unresolved '_Z4loadP12atomic_float'") ==
        cause("Unresolved '_Z4loadP13atomic_double'"));
  CHECK(cause("Unresolved '_Z4loadPf'") != cause("Unresolved '_Z5storePf'"));
}
