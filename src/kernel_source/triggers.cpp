// These ties are model-labelled, from reading each probe's kernel.
#include "kernel_source/triggers.hpp"

#include <algorithm>

namespace clprobe::kernel_source {
namespace {

// Globs of ids, and of constructs. The first line that matches counts. $2 and $3 are the pieces of
// the id, and $call is the function that the failure quotes.
constexpr std::string_view ties = R"(
algorithms.*doubling* algorithms.scan.* algorithms.tree-scan.* = barrier-in-doubling-loop
algorithms.uneven-loop.* barrier.loop.conditional* barrier.loop.untaken-case = barrier-in-branch-in-loop
algorithms.halt.* = endless-loop
barrier.control-flow.switch* barrier.control-flow.group-of-one = barrier-in-switch
barrier.control-flow.untaken-default = barrier-in-switch
barrier.control-flow.else-if* barrier.control-flow.nested-if* = barrier-in-nested-branch
workitem.loop-index.* = dimension-in-loop
workitem.run-time-index.* workitem.out-of-range.* = variable-dimension dimension-in-loop
barrier.control-flow.return* = barrier( work_group_barrier(
barrier.control-flow.* algorithms.guard.barrier* = barrier-in-branch
barrier.loop.* barrier.algorithm.* barrier.tile.matrix-product = barrier-in-loop
algorithms.reduce.* algorithms.maximum.* algorithms.*sort.* algorithms.matrix-product.* = barrier-in-loop
algorithms.compact.* algorithms.substitute.* algorithms.*repeated* = barrier-in-loop
algorithms.bounds.* algorithms.carry.* algorithms.hash.* =
algorithms.* barrier.* = barrier( work_group_barrier(
ordering.* = mem_fence( read_mem_fence( write_mem_fence( atomic_work_item_fence( volatile
workgroup.required.* = reqd_work_group_size(
workitem.enqueued-local-size workitem.*linear-id* workitem.work-dim = get_$2(
workitem.global-* workitem.local-* workitem.group-id workitem.num-groups = get_$2(
atomics.expected-value* atomics.*-weak* = atomic_compare_exchange*
atomics.*compare-exchange* = atom*_cmpxchg( atomic_compare_exchange*
atomics.*exchange* = atom*_xchg( atomic_exchange*
atomics.float-* = atomic_float atomic_double atomic_half
atomics.counter* = atom*_*(
atomics.* = atom*_$2( atomic_fetch_$2*
printf.percent = "*%%*"
printf.vector.* printf.after-vector = "*%*v?h*" "*%*v?l*" "*%v*"
printf.string-* = "*%*s*"
printf.double printf.float* printf.half = "*%f*" "*%lf*" "*%e*" "*%g*" "*%a*" "*%*.*f*" "*%*.*e*" "*%*.*g*"
printf.* = printf(
build.option.debug = -g
build.option.* build.effect.* = -cl-*$3
build.std.default = __OPENCL_C_VERSION__
build.std.cl* extensions.std.* = -cl-std=CL$version
build.warnings.* = -Werror
extensions.use.fp64* math.fp64 = cl_khr_fp64 double double? double16
extensions.use.fp16* math.fp16 = cl_khr_fp16
extensions.use.subgroup-ballot subgroups.ballot.* = cl_khr_subgroup_ballot sub_group_*ballot*
extensions.use.subgroup-rotate = cl_khr_subgroup_rotate sub_group_*rotate(
extensions.use.subgroup-shuffle* subgroups.shuffle.* = cl_khr_subgroup_shuffle* sub_group_shuffle*
extensions.use.image-writes-3d = cl_khr_3d_image_writes
extensions.use.* = cl_*$3
args.struct* = struct-argument
language.call.struct-argument = struct-parameter
language.switch.* limits.switch-cases = switch(
language.private.* = private-array
limits.private.* = large-private-array
language.constant.* = constant-array
language.async-copy.* = async_work_group*
language.vload.* language.vstore.* language.shuffle.* = $2*(
language.generic.* = to_global( to_local( to_private(
language.swizzle.half-of-three = half-of-three
language.pointer.restrict = restrict
language.goto = goto
integer.folding integer.shifted-abs = abs(
integer.constant-distance = abs_diff(
integer.narrowed-sum = add_sat(
integer.saturated-zero = convert_*_sat*
integer.max-of-three = max(
integer.clz-of-min = clz(
integer.sub_sat-of-mul_hi = sub_sat(
integer.convert-sat* math.convert-sat* = convert_*_sat*
integer.convert* math.to-integer* math.from-integer* math.convert-float* = convert_*
math.vload_half* math.vstore_half* = v*_half*
integer.* math.* = $call( $2(
images.*.1d-array = image1d_array_t
images.*.2d-array = image2d_array_t
images.*.3d = image3d_t
images.sampler.opaque-border = CLK_ADDRESS_CLAMP
images.sampler.linear* = CLK_FILTER_LINEAR
images.read* images.sampler.* = read_image*
images.write* = write_image*
subgroups.work-group-vote.* = work_group_all( work_group_any(
subgroups.work-group.* = work_group_reduce* work_group_scan* work_group_broadcast(
subgroups.enqueued-count = get_enqueued_num_sub_groups(
subgroups.* = *sub_group*(
)";

// The probes try scalars before vectors, and 32 bits before the other sizes of float. So a failure
// at a later type clears the earlier ones.
bool may_fail_like(std::string_view failed, std::string_view type) {
  const auto is_vector = [](std::string_view one) { return scalar_of(one) != one; };
  const auto scalar = scalar_of(failed);
  const bool needs_same = scalar == "double" || scalar == "half" || scalar.ends_with("long");
  return (!is_vector(failed) || is_vector(type)) &&
         (!needs_same || scalar_of(type).ends_with(scalar.substr(scalar.size() - 4)));
}

}  // namespace

std::vector<Occurrence> Trigger::occurrences_in(const Constructs& found) const {
  std::vector<Occurrence> all;
  for (const auto& [construct, occurrences] : found) {
    if (!text::matches_any(constructs, construct)) continue;
    for (const auto& one : occurrences) {
      if (type.empty() || one.types.empty() ||
          std::any_of(one.types.begin(), one.types.end(),
                      [&](const auto& own) { return may_fail_like(type, own); }))
        all.push_back(one);
    }
  }
  return all;
}

Trigger trigger_of(std::string_view id, std::string_view summary) {
  Trigger trigger;
  auto pieces = text::split(id, '.');
  pieces.resize(3);
  const auto failure = tokens_of(summary);  // "float2: sin(...", if it is of a call
  const bool quotes_call = failure.size() > 3 && !scalar_of(failure[0].text).empty() &&
                           failure[1] == ":" && failure[3] == "(";
  if (quotes_call) trigger.type = failure[0].text;
  for (const auto line : text::lines(ties)) {
    ++trigger.rank;
    const auto sides = line.find(" =");
    if (sides == line.npos || !text::matches_any(text::words(line.substr(0, sides)), id)) continue;
    std::string constructs(line.substr(sides + 2));
    for (const auto& [mark, piece] :
         {std::pair{"$2", pieces[1]},
          {"$3", pieces[2]},
          {"$version", pieces[2].substr(std::min<std::size_t>(pieces[2].size(), 2))},
          {"$call", quotes_call ? failure[2].text : pieces[1]}})
      constructs = text::replace_all(constructs, mark, text::replace_all(piece, "-", "?"));
    trigger.constructs = text::words(constructs);
    break;
  }
  return trigger;
}

}  // namespace clprobe::kernel_source
