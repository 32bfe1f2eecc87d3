#include "kernel_source/triggers.hpp"

#include "battery.hpp"
#include "catch.hpp"
#include "test_files.hpp"

namespace clprobe::triggers_test {

using kernel_source::constructs_of;
using kernel_source::trigger_of;

TEST_CASE("each trigger matches its own probe") {
  const auto battery = probes::battery();
  std::size_t matched = 0;
  for (const auto& probe : battery.probes()) {
    // The others write their kernel, or choose its options, only as they run.
    if (!probe.kernel.source || probe.trigger.text().empty()) continue;
    INFO(probe.id + ": " + probe.trigger.text());
    CHECK(trigger_of(probe).is_in(constructs_of(probe)));
    ++matched;
  }
  CHECK(matched > battery.probes().size() / 2);
}

TEST_CASE("each probe that is a test file has a trigger") {
  for (const auto files : kernels::test_files_by_area) {
    for (const auto& file : files) {
      INFO(file.name);
      CHECK(text::contains(file.content, "\ntrigger: ") !=
            text::contains(file.content, "\nworkaround_for: "));
    }
  }
}

TEST_CASE("a probe's own kernel chooses among lists, and its failure among calls") {
  ProbeInfo probe{.kernel = {Source::verbatim("own", "kernel void k() { for (;;) barrier(0); }")},
                  .trigger = "barrier-in-switch > barrier-in-loop goto > barrier("};
  CHECK(trigger_of(probe).constructs == text::Strings{"barrier-in-loop", "goto"});
  probe.trigger = "sin( cos(";
  const auto narrowed = trigger_of(probe, "double2: cos((1, 2)) in lane 0");
  CHECK(narrowed.constructs == text::Strings{"cos("});
  CHECK(narrowed.type == "double2");
}

}  // namespace clprobe::triggers_test
