#include "runner/schedule.hpp"

#include <map>

#include "catch.hpp"
#include "probe/selection.hpp"
#include "runner/findings.hpp"

using namespace clprobe;

namespace {

// A device on which probes end as told, and every failure is confirmed.
struct ScriptedDevice {
  Catalog catalog;
  std::map<std::string, Result> endings;
  text::Strings started;
  Findings findings;

  void add(ProbeInfo info, Result ending = {}) {
    ending.id = info.id;
    endings[info.id] = std::move(ending);
    catalog.add(std::move(info), [](Rig& /*rig*/) {});
  }

  void run() {
    std::vector<const Probe*> probes;
    for (const auto& probe : catalog.probes()) probes.push_back(&probe);
    const auto plan = make_plan(probes);
    const Fields no_claims;
    Schedule schedule(plan, Claims(no_claims));
    while (const auto task = schedule.take({}, false)) {
      const auto& id = plan[task->position].probe->id;
      if (task->is_confirmation) {
        schedule.record_final(task->position, {.result = endings[id]});
      } else {
        started.push_back(id);
        schedule.record_first(task->position, {.attempt = {.result = endings[id]}});
      }
    }
    findings = sum_up(plan, schedule.standings());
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
  CHECK(*facts.find("shown") == Value(true));
  CHECK(*facts.find("refuted") == Value(false));
  CHECK(*facts.find("disclaimed") == Value(false));
  CHECK(facts.find("unknown") == nullptr);
}
