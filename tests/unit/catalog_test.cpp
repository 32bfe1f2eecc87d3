#include "battery.hpp"
#include "catch.hpp"
#include "probe/selection.hpp"
#include "runner/plan.hpp"

using namespace clprobe;

TEST_CASE("every probe says what it checks, where that is specified and what to do") {
  const auto catalog = probes::battery();
  for (const auto& probe : catalog.probes()) {
    INFO(probe.id);
    CHECK_FALSE(probe.summary.empty());
    CHECK((!probe.advice.empty() || probe.workarounds));
    CHECK(probe.spec.starts_with("https://"));
  }
}

TEST_CASE("prerequisites exist, are not deep for a default probe, and form no circle") {
  const auto catalog = probes::battery();
  CHECK(thrown_by([&] { make_plan(probes_to_run(catalog, {.deep = true})); }).empty());
  for (const auto* probe : probes_to_run(catalog, {})) {
    INFO(probe->id);
    CHECK_FALSE(probe->deep);
  }
}

TEST_CASE("a declared kernel is in its source") {
  const auto catalog = probes::battery();
  for (const auto& probe : catalog.probes()) {
    if (probe.kernel.name.empty()) continue;
    INFO(probe.id);
    CHECK(text::contains_word(probe.kernel.text(), probe.kernel.name));
  }
}
