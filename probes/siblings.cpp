// Which probes a quick run can spare, since a fault of the feature itself would show in a sibling
// too. They differ from it in spelling, type, size or address space. These choices are
// model-labelled.
#include <array>

#include "battery.hpp"

namespace clprobe::probes {
namespace {

struct Siblings {
  const char* representative;
  const char* others;  // globs
};

constexpr std::array all_siblings{
    Siblings{"workitem.dimensions.3d", "workitem.dimensions.2d"},
    Siblings{"workitem.offset.3d", "workitem.offset.1d"},
    Siblings{"workitem.driver-chosen.3d", "workitem.driver-chosen.1d"},
    Siblings{"workitem.unused-dimension.run-time", "workitem.unused-dimension.constant"},
    Siblings{"workgroup.shape.3d", "workgroup.shape.along-* workgroup.shape.odd"},
    Siblings{"workgroup.required.3d", "workgroup.required.1d"},
    Siblings{"barrier.size.2d", "barrier.size.3d barrier.tile.odd barrier.tile.column"},
    Siblings{"barrier.control-flow.if-else", "barrier.control-flow.if"},
    Siblings{"barrier.loop.nested", "barrier.loop.counted"},
    Siblings{"barrier.loop.break", "barrier.loop.continue"},
    Siblings{"barrier.call.nested", "barrier.call.function"},
    Siblings{"barrier.fence.global", "barrier.fence.both"},
    Siblings{"barrier.private.array",
             "barrier.private.scalars barrier.private.vectors barrier.private.struct"},
    Siblings{"barrier.local.declared", "barrier.local.broadcast barrier.local.bytes"},
    Siblings{"algorithms.reduce.plain",
             "algorithms.reduce.* algorithms.maximum.* barrier.algorithm.reduction"},
    Siblings{
        "algorithms.scan.plain",
        "algorithms.scan.* algorithms.tree-scan.* algorithms.compact.* barrier.algorithm.scan"},
    Siblings{"algorithms.bitonic-sort.plain", "algorithms.*-sort.* barrier.algorithm.sort"},
    Siblings{"algorithms.matrix-product.plain",
             "algorithms.matrix-product.* algorithms.stencil.* algorithms.substitute.* "
             "barrier.tile.matrix-product"},
    Siblings{
        "algorithms.transpose.plain",
        "algorithms.transpose.* algorithms.permute.* algorithms.in-place.* barrier.tile.transpose"},
    Siblings{"algorithms.histogram.plain", "algorithms.histogram.* atomics.histogram"},
    Siblings{"algorithms.butterfly.plain", "algorithms.butterfly.*"},
    Siblings{"algorithms.hash.plain", "algorithms.hash.*"},
    Siblings{"algorithms.carry.plain", "algorithms.carry.*"},
    Siblings{"algorithms.bounds.plain", "algorithms.bounds.*"},
    Siblings{"algorithms.guard.plain", "algorithms.guard.*"},
    Siblings{"barrier.size.1d", "barrier.size.required"},
    Siblings{"atomics.add.c11", "atomics.*.c11-64"},
    Siblings{"atomics.add.atom", "extensions.use.*-int32-*-atomics"},
    Siblings{"atomics.add.atom-64", "extensions.use.int64-*-atomics"},
    Siblings{"atomics.float-add.float-global", "atomics.float-add.*"},
    Siblings{"math.fp64", "extensions.use.fp64"},
    Siblings{"math.fp16", "extensions.use.fp16"},
    Siblings{"language.narrow-store.global", "extensions.use.byte-stores"},
    Siblings{"limits.local.nearly-all", "limits.local.declared"},
    Siblings{"args.vector.char", "args.narrow"},
    Siblings{"build.source.lengths", "build.source.strings"},
    Siblings{"binary.round-trip", "binary.keeps.*"},
    Siblings{"args.struct.nested",
             "args.struct.small args.struct.long args.struct.vectors args.struct.array"},
    Siblings{"threads.launch.own-queues", "threads.launch.one-queue"},
    Siblings{"threads.build.different", "threads.build.same"},
    Siblings{"images.read.unorm", "images.read.other-orders"},
    Siblings{"images.write.unorm", "images.write.other-orders"},
    Siblings{"images.sampler.linear", "images.sampler.constant"},
    Siblings{"spirv.barrier", "spirv.arithmetic spirv.loop"},
};

}  // namespace

void name_representatives(Catalog& catalog) {
  for (const auto& siblings : all_siblings) {
    const std::string representative = siblings.representative;
    if (catalog.find(representative) == nullptr)
      throw std::logic_error("no probe has the id " + representative);
    catalog.amend(text::words(siblings.others), [&](Probe& probe) {
      if (probe.id != representative) probe.represented_by = representative;
    });
  }
}

}  // namespace clprobe::probes
