#include "battery.hpp"
#include "catch.hpp"

using namespace clprobe;

TEST_CASE("code that is meant not to build shares no program") {
  const auto catalog = probes::battery();
  for (const auto* id : {"extensions.unadvertised.fp16", "extensions.unadvertised.fp64",
                         "extensions.unadvertised.int64-base-atomics"}) {
    INFO(id);
    REQUIRE(catalog.find(id) != nullptr);
    CHECK(catalog.find(id)->kernel.program_key().empty());
  }
}
