#include <algorithm>

#include "algorithms/spelling.hpp"
#include "battery.hpp"
#include "catch.hpp"
#include "runner/symptom.hpp"

using namespace clprobe;

TEST_CASE("advice on a way to spell an algorithm goes in one direction only") {
  for (const auto& algorithm : probes::algorithms::all_algorithms()) {
    for (const auto& axis : algorithm.axes) {
      INFO(algorithm.name << ": " << axis.front().name);
      CHECK(std::count_if(axis.begin(), axis.end(),
                          [](const auto& option) { return !option.advice.empty(); }) <= 1);
    }
  }
}

TEST_CASE("advice is a sentence, and does not lecture whoever wrote valid code") {
  const auto lectures = text::words("Never Always Let Ensure Avoid Fix");
  const auto catalog = probes::battery();
  for (const auto& probe : catalog.probes()) {
    if (probe.deep) continue;
    text::Strings all{probe.advice};
    for (const auto& one : probe.workarounds ? probe.workarounds() : std::vector<Workaround>())
      all.push_back(one.advice);
    std::erase(all, "");
    for (const auto& advice : all) {
      INFO(probe.id << ": " << advice);
      CHECK_FALSE(text::has(lectures, text::words(advice).front()));
      CHECK((advice.ends_with('.') || advice.ends_with(';')));
    }
  }
}

TEST_CASE("a fault is put in words from the probe's subject and the way that it failed") {
  using Kind = Failure::Kind;
  const auto words = [](Kind kind, const char* call, const ProbeInfo& probe = {.subject = "x"}) {
    return fault_of({.kind = kind, .call = call, .inside_call = *call != 0}, probe);
  };
  CHECK(words(Kind::wrong_result, "") == "Results are wrong for x");
  CHECK(words(Kind::crash, "clFinish") == "The driver crashes on x");
  CHECK(words(Kind::hang, "clFinish") == "The driver hangs on x");
  CHECK(words(Kind::refusal, "clBuildProgram") == "The driver cannot build x");
  CHECK(words(Kind::refusal, "clSetKernelArg") == "The driver returns an error for x");
  // The driver may be innocent of these.
  CHECK(words(Kind::crash, "").empty());
  CHECK(words(Kind::killed, "clFinish").empty());
  CHECK(words(Kind::crash, "clFinish", {.subject = "x", .file = "mine.cl"}).empty());
}
