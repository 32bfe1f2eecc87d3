// Whole runs, through the real pool, on workers that follow a script.
#include <array>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "catch.hpp"
#include "cli/early_answers.hpp"
#include "probe/catalog.hpp"
#include "runner/findings.hpp"
#include "runner/supervisor.hpp"
#include "text/format.hpp"

namespace clprobe::schedules {
namespace {

Observation ending_in(Failure::Kind kind) {
  return {.failure = Failure{.kind = kind, .inside_call = true}};
}
const auto odd = ending_in(Failure::Kind::unexpected);
const auto crash = ending_in(Failure::Kind::crash);
const auto hang = ending_in(Failure::Kind::hang);

struct ScriptedDevice {
  Catalog catalog;
  std::map<std::string, Observation> endings;
  std::function<void(const Job&, Observation&)> meddle = [](const Job&, Observation&) {};

  std::mutex mutex;
  text::Strings started;  // with "?" after a sample, and "+" after a workaround
  std::map<std::string, BuildSettings> first_builds;
  std::deque<text::Strings> workers;  // what each has done, with "!" before a rerun
  int running = 0;
  bool was_exclusive_disturbed = false;
  PlanSettings planning;
  Findings findings;
  text::Strings told;  // the early answers

  void add(ProbeInfo info, Observation ending = {}) {
    endings[info.id] = std::move(ending);
    catalog.add(std::move(info), [](Fixture& /*test*/) {});
  }
  void run(std::size_t jobs = 1, bool confirm = true, std::size_t devices = 1);
  const std::string& reason(std::size_t position) const {
    return findings.results.at(position).reason;
  }
};

class ScriptedWorker : public Worker {
 public:
  ScriptedWorker(ScriptedDevice& device, std::size_t number) : device_(device), number_(number) {}

  Observation run(const Job& job) override {
    std::unique_lock lock(device_.mutex);
    if (history_.empty()) log_ = &device_.workers.emplace_back();
    history_.push_back(std::make_shared<const Job>(job));
    const auto name = job.id + (job.is_sample ? "?" : job.workaround ? "+" : "");
    if (area_of(job.id) != "smoke") {
      const auto key = number_ == 0 ? name : name + std::to_string(number_);
      const bool is_first = device_.first_builds.emplace(key, job.build).second;
      if (is_first) device_.started.push_back(name);
      log_->push_back((is_first ? "" : "!") + name);
    }
    ++device_.running;
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
    device_.was_exclusive_disturbed |= --device_.running > 0 && text::contains(job.id, "exclusive");
    auto seen = device_.endings[name];
    seen.shared_program = !job.build.shared_parts.empty();
    device_.meddle(job, seen);
    if (job.then_exit || (seen.failure && seen.failure->ends_worker())) history_.clear();
    return seen;
  }

 private:
  ScriptedDevice& device_;
  std::size_t number_;
  text::Strings* log_ = nullptr;
};

void ScriptedDevice::run(std::size_t jobs, bool confirm, std::size_t devices) {
  std::vector<const Probe*> probes;
  for (const auto& probe : catalog.probes()) probes.push_back(&probe);
  const auto plan = make_plan(probes, planning);
  std::vector<Target> targets(devices);
  for (std::size_t i = 0; i < devices; ++i) targets[i].open.device.device_index = i;
  const auto make_worker = [&](const Target& target) {
    return std::make_unique<ScriptedWorker>(*this, target.open.device.device_index);
  };
  text::Strings ids;
  for (const auto* probe : probes) {
    if (probe->impact == Impact::everyday) ids.push_back(probe->id);
  }
  EarlyAnswers answers(plan, {.number = 1, .name = "Device"}, ids);
  RunSettings settings{{jobs, jobs > 1, make_worker}, confirm};
  settings.finished = [&](std::size_t number, std::size_t position, const auto& evidence) {
    if (number > 0) return;
    for (const auto& line : answers.after(position, evidence))
      told.push_back(text::format("{} after {}",
                                  line.substr(0, line.find_first_of(".:", line.find(':') + 1)),
                                  started.size()));
  };
  for (const auto& run : probe_devices(targets, plan, settings)) {
    findings = sum_up(plan, run.evidence);
    CHECK(findings.results.size() + findings.spared.size() == probes.size());
  }
}

KernelSpec kernel_saying(const std::string& words) { return {Source::verbatim(words, words)}; }

// As if these ids had shown an everyday fault on one driver.
PlanSettings with_record(const text::Strings& ids) {
  return {.is_on_record = [=](std::string_view id) { return text::has(ids, id); }};
}

}  // namespace

TEST_CASE("a failure blocks all that comes after it, and is named as the reason") {
  ScriptedDevice device;
  device.add({.id = "args.root"}, crash);
  device.add({.id = "args.child", .after = {"args.root"}});
  device.add({.id = "args.grandchild", .after = {"args.child"}});
  device.add({.id = "args.stranger"});
  device.run();
  CHECK(device.started == text::Strings{"args.root", "args.stranger"});
  CHECK(device.reason(2) == "args.root failed");
  CHECK(device.findings.results.at(2).blocked_by == "args.root");
}

TEST_CASE("a flaky failure blocks nothing") {
  ScriptedDevice device;
  device.add({.id = "args.root"});
  device.meddle = [&](const Job&, Observation& seen) {
    if (device.workers.size() == 1 && device.workers[0].size() == 1) seen = crash;
  };
  device.add({.id = "args.child", .after = {"args.root"}});
  device.run();
  CHECK(device.started == text::Strings{"args.root", "args.child"});
}

TEST_CASE("a failed control blocks the kernels that use its word, outside comments") {
  ScriptedDevice device;
  device.add({.id = "barrier.basic", .controls = {"barrier"}}, odd);
  device.add({.id = "args.user", .kernel = kernel_saying("barrier(0);")});
  device.add({.id = "args.talker", .kernel = kernel_saying("// no barrier here")});
  device.run();
  CHECK(device.started == text::Strings{"barrier.basic", "args.talker"});
}

TEST_CASE("two time-outs block the rest of a family only") {
  ScriptedDevice device;
  for (const auto* id : {"args.slow.a", "args.slow.b", "args.slow.c"}) {
    device.add({.id = id}, hang);
  }
  device.add({.id = "args.quick"});
  device.run();
  CHECK(device.started == text::Strings{"args.slow.a", "args.quick", "args.slow.b"});
  CHECK(device.reason(2) == "two probes of args.slow timed out");
}

TEST_CASE("a fact is true if shown, false if refuted or disclaimed, and otherwise absent") {
  ScriptedDevice device;
  device.add({.id = "args.works", .fact = "shown"});
  device.add({.id = "args.fails", .fact = "refuted"}, odd);
  device.add({.id = "args.skipped", .needs = {needs::extension("cl_none")}, .fact = "disclaimed"});
  device.add({.id = "args.blocked", .after = {"args.fails"}, .fact = "unknown"});
  device.run();
  const auto& facts = device.findings.facts;
  CHECK(to_text(facts.at("shown")) == "true");
  CHECK(to_text(facts.at("refuted")) == "false");
  CHECK(to_text(facts.at("disclaimed")) == "false");
  CHECK(field(facts, "unknown") == nullptr);
}

TEST_CASE("all is done, and no worker goes on to a task that its past could upset") {
  const auto jobs = static_cast<std::size_t>(GENERATE(1, 2, 3, 6, 12, 32));
  const auto devices = static_cast<std::size_t>(GENERATE(1, 3));
  ScriptedDevice device;
  std::minstd_rand random(jobs);
  device.add({.id = std::string(smoke_test_id)});
  const std::map<std::string, Isolation> kinds{{"plain", Isolation::none},
                                               {"damaging", Isolation::damaging},
                                               {"invalid", Isolation::invalid_call},
                                               {"ending", Isolation::ends_process},
                                               {"exclusive", Isolation::exclusive}};
  const std::map<std::string, Observation> endings{{"ok", {}}, {"odd", odd}, {"crashed", crash}};
  const std::array costs{Cost::usual, Cost::long_build, Cost::second_context, Cost::crash,
                         Cost::sleep};
  for (const std::string round : {"a", "b", "c", "d", "e", "f", "g"}) {
    for (const auto& [kind, isolation] : kinds) {
      for (const auto& [name, ending] : endings) {
        ProbeInfo info{.id = text::format("args.{}-{}-{}", kind, name, round),
                       .kernel = {Source::verbatim(round, ""), kind},
                       .isolation = isolation,
                       .cost = costs.at(random() % costs.size())};
        if (round > "d") info.after = {text::format("args.{}-ok-a", kind)};
        device.add(std::move(info), ending);
      }
    }
  }
  device.run(jobs, true, devices);

  CHECK_FALSE(device.was_exclusive_disturbed);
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
        CHECK((is(task, "odd") && !is(task, "damaging") && !is(before, "damaging")));
        CHECK((is(before, "!") || is(task, "invalid")));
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
  for (const auto* id : {"args.a", "args.b", "args.c"})
    device.add({.id = id, .isolation = Isolation::damaging});
  device.run(1, confirm);
  CHECK(device.workers.size() == (confirm ? 1 : 3));
}

TEST_CASE("reruns come last, the latest first, and share a worker only in a long run") {
  const bool is_long = GENERATE(false, true);
  ScriptedDevice device;
  for (int i = 0; is_long && i < 100; ++i) device.add({.id = text::format("smoke.{}", i)});
  device.add({.id = "args.a"}, odd);
  device.add({.id = "args.risky", .isolation = Isolation::damaging});
  device.add({.id = "args.b"}, odd);
  device.run();
  text::Strings workers;
  for (const auto& jobs : device.workers) workers.push_back(text::join(jobs, " "));
  CHECK(text::join(workers, "; ") ==
        text::format("args.a args.b args.risky; !args.b{} !args.a", is_long ? "" : ";"));
}

TEST_CASE("a kernel that crashes alone leaves its program, and two that do not split it") {
  const bool crashes_alone = GENERATE(true, false);
  ScriptedDevice device;
  const auto source = Source::verbatim("shared", "");
  for (const std::string name : {"a", "b", "c", "d"}) {
    device.add({.id = "args." + name,
                .kernel = {.source = source, .name = name, .own_options = "-D" + name}},
               name < "c" ? crash : Observation());
  }
  device.meddle = [&](const Job&, Observation& seen) {
    if (!crashes_alone && !seen.shared_program) seen.failure.reset();
  };
  device.run();
  CHECK(device.first_builds["args.a"].shared_options == "-Da -Db -Dc -Dd");
  CHECK(device.first_builds["args.b"].shared_parts == text::Strings{"b", "c", "d"});
  CHECK(device.first_builds["args.c"].shared_parts ==
        (crashes_alone ? text::Strings{"c", "d"} : text::Strings{}));
}

TEST_CASE("what fails beside a hang that costs the device is not blamed on the driver") {
  ScriptedDevice device;
  device.add({.id = "args.hang"}, hang);
  device.add({.id = "args.beside"}, crash);
  device.add({.id = "args.after", .after = {"args.beside"}});
  device.endings[std::string(smoke_test_id)] = odd;
  // The hang ends only once the other probe has crashed.
  device.meddle = [&](const Job& job, Observation&) {
    while (job.id == "args.hang" && !text::has(device.started, "args.beside")) {
      device.mutex.unlock();
      std::this_thread::yield();
      device.mutex.lock();
    }
  };
  device.run(2);
  CHECK(device.findings.results.at(0).outcome == Outcome::timeout);
  for (const std::size_t i : {1, 2})
    CHECK(device.reason(i) == "the device stopped working after args.hang timed out");
}

TEST_CASE("recorded faults run first, then their kin and everyday code, and the verdict is told") {
  ScriptedDevice device;
  device.add({.id = "args.rare", .impact = Impact::rare});
  device.add({.id = "args.usual"});
  device.add({.id = "args.base", .impact = Impact::rare});
  device.add({.id = "args.struct.akin"});
  device.add({.id = "args.struct.known", .after = {"args.base"}}, crash);
  device.planning = with_record({"args.struct.known"});
  device.run();
  CHECK(device.started == text::Strings{"args.base", "args.struct.known", "args.struct.akin",
                                        "args.usual", "args.rare"});
  REQUIRE(device.told.size() == 2);
  CHECK(device.told.front() == "[1] Device: USE WITH CARE after 2");
}

TEST_CASE("a device is called sound before its rare probes run, but not over a doubtful failure") {
  const bool fails_once = GENERATE(false, true);
  ScriptedDevice device;
  device.add({.id = "args.rare", .impact = Impact::rare}, crash);
  device.add({.id = "printf.usual"});
  device.meddle = [&](const Job&, Observation& seen) {
    if (fails_once && device.workers.size() == 1) seen = crash;
  };
  device.planning = with_record({});
  device.run();
  const text::Strings sound{"[1] printf, in everyday use: works after 1",
                            "[1] Device: SOUND after 1"};
  CHECK(device.told == (fails_once ? text::Strings() : sound));
}

TEST_CASE("no fault is told while even a new trivial kernel fails") {
  ScriptedDevice device;
  device.add({.id = "args.beside-a-hang"}, crash);
  device.endings["smoke.new-kernel"] = odd;
  device.planning = with_record({});
  device.run();
  CHECK(device.findings.results.front().failed());
  CHECK(device.told.empty());
}

TEST_CASE("the record changes no result") {
  const auto results_with = [](const text::Strings& record) {
    ScriptedDevice device;
    device.add({.id = "args.a.root"}, odd);
    device.add({.id = "args.a.child", .after = {"args.a.root"}});
    device.add({.id = "args.b.first"}, crash);
    device.add({.id = "args.b.second"}, crash);
    device.add({.id = "args.c"});
    device.planning = with_record(record);
    device.run(2);
    text::Strings all;
    for (const auto& one : device.findings.results)
      all.push_back(text::format("{} {} {} {}", one.id, name_of(one.outcome), one.cause, one.runs));
    return all;
  };
  CHECK(results_with({}) == results_with({"args.a.child", "args.b.second", "args.c"}));
}

TEST_CASE("a quick run spares a probe only if its representative shows no everyday fault") {
  auto lesser = odd;
  lesser.failure.value().impact = Impact::rare;
  const Sample sample{[](Fixture& /*test*/) {}};
  ScriptedDevice device;
  device.add({.id = "args.a.plain"});
  device.add({.id = "args.a.spelled", .represented_by = "args.a.plain"});
  device.add({.id = "args.a.known", .represented_by = "args.a.plain"});
  device.add({.id = "args.b.plain"}, odd);
  device.add({.id = "args.b.spelled", .represented_by = "args.b.plain"});
  device.add({.id = "args.lone", .represented_by = "args.unchosen"});
  for (const auto* id : {"math.right", "math.rarely", "math.wrong"})
    device.add({.id = id, .sample = sample});
  device.endings["math.right?"].facts["ulp"] = 1U;
  device.endings["math.rarely?"] = lesser;
  device.endings["math.wrong?"] = device.endings["math.wrong"] = odd;
  device.planning = with_record({"args.a.known"});
  device.planning.quick = true;
  device.run();
  CHECK(device.findings.spared == text::Strings{"args.a.spelled", "math.right", "math.rarely"});
  CHECK(device.findings.results.back().id == "math.wrong");
  CHECK(device.findings.results.back().runs == 2);
  CHECK(to_text(device.findings.facts.at("ulp")) == "1");
}

TEST_CASE("a workaround needs no run of its own if a probe that follows it has passed") {
  const bool has_passed = GENERATE(true, false);
  ScriptedDevice device;
  device.add({.id = "args.faulty"}, odd);
  device.add({.id = "args.follower"}, has_passed ? Observation() : crash);
  device.catalog.add_workaround({"args.faulty"},
                                {.advice = "Follow.", .follower = "args.follower"});
  device.endings["args.faulty+"] = odd;
  device.run();
  CHECK(text::has(device.started, "args.faulty+") != has_passed);
  CHECK(device.findings.results.front().advice_tested == has_passed);
}

}  // namespace clprobe::schedules
