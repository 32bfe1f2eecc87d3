// How often programs meet each probe's subject. These labels are model-labelled. A probe that is
// not named here is rare, and a later line wins.
#include "battery.hpp"

namespace clprobe::probes {
namespace {

constexpr const char* everyday_subjects = R"(
  smoke.*
  workitem.global-id workitem.local-id workitem.group-id workitem.global-size workitem.local-size
  workitem.num-groups workitem.global-offset workitem.work-dim workitem.dimensions.*
  workitem.unused-dimension.* workitem.run-time-index.uniform workitem.loop-index.*
  workitem.offset.* workitem.driver-chosen.* workitem.early-return workitem.call.function
  workitem.exactly-once workitem.queued-ranges
  workgroup.size.1d workgroup.shape.* workgroup.trivial-kernel-limit workgroup.register-heavy
  workgroup.alternating-sizes workgroup.query.limit workgroup.required.1d workgroup.required.3d
  barrier.* algorithms.*
  atomics.counter* atomics.add* atomics.sub* atomics.inc* atomics.dec* atomics.exchange*
  atomics.compare-exchange* atomics.min* atomics.max* atomics.and* atomics.or* atomics.xor*
  atomics.load-store* atomics.unused-result atomics.float-exchange.* atomics.float-add*
  atomics.float-min-max.float-* atomics.across-* atomics.reserve atomics.histogram
  printf.value printf.string-literal printf.string-argument printf.character printf.percent
  printf.escapes printf.integer.* printf.long printf.width printf.zero-padding printf.float
  printf.float-exponent printf.float-general printf.double printf.many-arguments printf.size
  printf.long-run printf.order printf.in-function printf.several-launches printf.work-items*
  printf.from-binary*
  build.define.value build.define.flag build.define.expression build.define.type build.define.many
  build.define.attached build.define.one-letter build.whitespace.outer build.whitespace.repeated
  build.include.folder build.include.quoted build.include.space build.include.nested
  build.option.opt-disable build.option.mad-enable build.option.fast-relaxed-math
  build.effect.opt-disable build.effect.relaxed-math build.std.cl1-2 build.std.cl2-0
  build.std.cl3-0 build.source.strings build.source.lengths build.source.crlf build.log.error
  extensions.use.byte-stores extensions.use.fp64 extensions.use.fp16 extensions.use.*-atomics
  binary.round-trip binary.new-process binary.keeps.* binary.stale-header binary.link.two-objects
  args.vector.* args.unused args.copied args.kept args.captured args.per-kernel-object
  args.same-buffer args.local args.local.* args.local-alignment args.struct*
  language.* integer.* math.*
  limits.local.nearly-all limits.local.declared limits.constant.table limits.group-count.*
  memory.transfer.* memory.copy.* memory.fill memory.rect.read memory.rect.write memory.rect.copy
  memory.map.* memory.create.copy memory.create.kernel-access memory.host-pointer.*
  memory.sub-buffer.read memory.sub-buffer.write memory.sub-buffer.kernel memory.lifetime.*
  events.status.* events.order.* events.lifetime.* events.profiling.* events.user.status
  events.user.gate events.callback.complete
  threads.first-call.* threads.references threads.objects threads.launch.* threads.build.*
  devices.pair.launch devices.pair.events
  images.transfer.* images.create.copy images.copy.image images.fill* images.read.* images.write.*
  images.sampler.clamp-to-edge images.sampler.integers images.sampler.normalized
  images.sampler.linear images.sampler.constant images.read-type.3d images.query.2d
  subgroups.basic subgroups.sub-group.reduce subgroups.sub-group.broadcast subgroups.barrier
  subgroups.work-group.reduce svm.coarse spirv.arithmetic spirv.loop spirv.barrier)";

constexpr const char* rare_among_them = R"(
  smoke.clean-exit
  barrier.control-flow.group-of-one barrier.loop.goto barrier.non-uniform barrier.call.kernel
  barrier.call.short-circuit algorithms.halt.* algorithms.uneven-loop.* algorithms.guard.barrier*
  atomics.*.half-* args.struct.packed args.struct.aligned args.struct.to-kernel
  language.swizzle.half-of-three language.struct.aligned language.struct.packed language.shuffle.*
  language.generic.* language.global-variable.* language.constant.pointers language.pipe
  language.pointer.integer language.call.kernel language.async-copy.gather
  language.async-copy.scatter language.alignment.*
  integer.folding integer.mad_sat integer.divide.by-zero integer.widen-in-branches
  math.denormals* math.algebra* math.folding* math.convert-sat-nan* math.length.extremes*
  math.*.half math.*gamma* math.remquo* math.nan math.nextafter math.ilogb math.logb math.*.modes*
  math.contraction-off* images.*.grey images.*.snorm)";

constexpr const char* pedantic_subjects = R"(
  errors.* info.* workitem.out-of-range.* workgroup.query.null-device
  printf.return-value printf.sign printf.alternative-form printf.float-negative-zero
  build.bad-option.* build.info.unbuilt build.rounding.unclaimed build.std.unlisted
  extensions.pragma.unknown extensions.unadvertised.* binary.header.first-wins
  math.normalize.edges* memory.info.* events.info.* images.info images.sampler.info
  devices.*.info)";

}  // namespace

void rate_impacts(Catalog& catalog) {
  for (const auto& [globs, impact] : {std::pair{"*", Impact::rare},
                                      {everyday_subjects, Impact::everyday},
                                      {rare_among_them, Impact::rare},
                                      {pedantic_subjects, Impact::pedantic}}) {
    catalog.amend(text::words(globs), [rating = impact](Probe& probe) { probe.impact = rating; });
  }
}

}  // namespace clprobe::probes
