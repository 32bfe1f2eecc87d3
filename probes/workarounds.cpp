// Advice that another probe already follows, so that running that one tries it.
#include <array>

#include "battery.hpp"
#include "probe/fixture.hpp"

namespace clprobe::probes {
namespace {

struct StandIn {
  const char* failing;  // globs
  const char* follower;
  const char* advice = "";  // by default their own
};

constexpr std::array stand_ins{
    StandIn{"workgroup.trivial-kernel-limit", "workgroup.size.1d"},
    StandIn{"build.define.one-letter build.define.quoted build.whitespace.*", "build.define.value"},
    StandIn{"build.bad-option.bare-define build.bad-option.stray-word", "build.define.value"},
    StandIn{"build.include.quoted build.include.space", "build.include.folder"},
    StandIn{"binary.header.angle-brackets", "binary.header.embedded"},
    StandIn{"binary.link.two-objects", "build.source.strings"},
    StandIn{"events.marker.legacy", "events.marker.current"},
    StandIn{"events.legacy-wait", "events.barrier.current"},
    StandIn{"events.callback.failure events.failure.callback", "events.user.failure",
            "Wait for the event with clWaitForEvents, in a thread of your own."},
    StandIn{"images.read.fewer-channels images.read.grey", "images.read.half"},
    StandIn{"images.write.fewer-channels images.write.grey", "images.write.half"},
    StandIn{"images.fill", "images.write.unorm", "Fill the image with a kernel, by write_imagef."},
    StandIn{"images.map", "images.transfer.write-box"},
    StandIn{"images.read-type.*", "images.sampler.linear-tiles"},
    StandIn{"images.create.copy images.create.host-pointer", "images.transfer.read"},
    StandIn{"memory.sub-buffer.rect-copy", "memory.rect.copy"},
    StandIn{"limits.local.declared", "limits.local.nearly-all"},
    StandIn{"limits.local.all", "limits.local.nearly-all"},
    StandIn{"subgroups.layout.3d", "subgroups.basic"},
    StandIn{"atomics.float-compare-exchange.float",
            "atomics.float-add-by-compare-exchange.float-global"},
    StandIn{"atomics.expected-value.not-private", "atomics.expected-value"},
};

void add_stand_in(Catalog& catalog, const std::string& failing, const std::string& follower,
                  const char* advice) {
  const auto* other = catalog.find(follower);
  if (other == nullptr) throw std::logic_error("no probe has the id " + follower);
  const auto body = [needs = other->needs, run = other->body](Fixture& test) {
    if (auto lack = unmet_need(needs, test.claims()); !lack.empty()) Fixture::skip(lack);
    run(test);
  };
  catalog.add_workaround(
      text::words(failing),
      {.advice = advice, .body = body, .kernel = other->kernel, .follower = follower});
}

}  // namespace

void add_stand_ins(Catalog& catalog) {
  for (const auto& [failing, follower, advice] : stand_ins)
    add_stand_in(catalog, failing, follower, advice);
  for (const auto& probe : catalog.probes()) {
    if (probe.id.starts_with("math.half_"))
      add_stand_in(catalog, probe.id, text::replace_all(probe.id, "half_", ""), "");
  }
}

}  // namespace clprobe::probes
