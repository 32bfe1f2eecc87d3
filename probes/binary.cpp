// Programs that do not come straight from one source: binaries, and what is compiled and linked.
#include "kernels/binary.hpp"

#include "battery.hpp"
#include "probe/kit.hpp"

namespace clprobe::probes {
namespace {

void round_trip(Rig& rig) {
  const auto loaded = rig.load(rig.binary(rig.build(rig.source())));
  const auto out = rig.output<cl_uint>(4);
  rig.run(rig.kernel(loaded, "scale"), {.global = 4, .local = 1},
          {rig.buffer(ramp<cl_uint>(4, 100)), out, cl_uint{3}});
  rig.expect_equal(rig.read(out), ramp<cl_uint>(4, 307, 3), "in[i] * 3 + 7");
}

}  // namespace

void add_binary(Catalog& catalog) {
  catalog.add({.id = "binary.round-trip",
               .summary = "a program's binary reloads in the same process, and computes the same",
               .spec = spec::api("clCreateProgramWithBinary"),
               .advice = "Do not cache binaries: build from source every time.",
               .kernel = {kernels::binary::basics, "scale"}},
              round_trip);
}

}  // namespace clprobe::probes
