// Runs a kernel with barriers, and compares it with its model.
#include "patterns.hpp"

#include <algorithm>

#include "kernels/barrier.hpp"

namespace clprobe::probes {
namespace {

// A little more than the device runs in lockstep, and no multiple of it. Larger groups take longer
// to compile on drivers that unroll them.
std::size_t usual_size(Fixture& test, const Kernel& kernel) {
  if (test.claims().api_version() < version(1, 1)) return 64;
  const auto lockstep =
      test.query<std::size_t>(cl::GetKernelWorkGroupInfo, kernel, test.device(),
                              NAMED(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
  return std::clamp<std::size_t>(lockstep[0], 8, 64) / 4 * 5;
}

std::vector<cl_uint> modelled(const Pattern& pattern, const std::vector<cl_uint>& in,
                              std::size_t size, cl_uint n) {
  std::vector<cl_uint> all;
  for (std::size_t first = 0; first < in.size(); first += size) {
    const auto end = std::min(first + size, in.size());
    Team team{static_cast<cl_uint>(first / size), n, {in.data() + first, in.data() + end}};
    pattern.model(team);
    all.insert(all.end(), team.values.begin(), team.values.end());
  }
  return all;
}

void check_pattern(Fixture& test, const Kernel& kernel, const Pattern& pattern,
                   const std::vector<std::size_t>& sizes, std::size_t groups) {
  constexpr std::size_t widest_load = 16;
  const auto limit = test.group_limit(kernel);
  for (const auto wanted : sizes) {
    const auto size = std::min(wanted, limit);
    if (size == 1 && pattern.company == Company::several) {
      if (limit == 1) Fixture::skip("the driver claims only groups of one for this kernel");
      continue;
    }
    const auto in = pattern_inputs(groups * size + (pattern.ragged ? size / 3 : 0));
    for (const cl_uint n : {0, 1, 2, 3, 5}) {
      test.in_case(text::format("groups of {}, n = {}", size, n), [&] {
        const auto out = test.output<cl_uint>(in.size());
        const auto padded = test.buffer(pattern_inputs(std::max(in.size(), widest_load)));
        test.run(kernel, {.global = in.size(), .local = size},
                 {out, padded, Local{size * sizeof(cl_uint)}, n});
        test.expect_equal(test.read(out), modelled(pattern, in, size, n),
                          [](std::size_t i) { return text::format("work-item {}", i); });
      });
    }
  }
}

}  // namespace

void Team::step(cl_uint k) {
  const auto tile = values;
  each([&](cl_uint v, cl_uint me) { return 5 * v + tile[tile.size() - 1 - me] + k; });
}

void Team::steps(cl_uint count) {
  for (cl_uint i = 0; i < count; ++i) step(i);
}

void Team::each(const std::function<cl_uint(cl_uint v, cl_uint me)>& next) {
  for (cl_uint me = 0; me < values.size(); ++me) values[me] = next(values[me], me);
}

void Team::triple() {
  for (auto& v : values) v *= 3;
}

void Team::add_ids() {
  each([](cl_uint v, cl_uint me) { return v + me; });
}

std::vector<cl_uint> pattern_inputs(std::size_t count) { return scattered<cl_uint>(count); }

void add_patterns(Catalog& catalog, const Source& source, const std::string& advice,
                  const std::vector<Pattern>& patterns) {
  const auto shared = Source::joined(source.name(), {kernels::barrier::steps, source});
  for (const auto& pattern : patterns) {
    // A crash in a program of its own is confirmed from the driver's cache.
    const auto whole = pattern.company == Company::alone
                           ? Source::joined(pattern.id, {kernels::barrier::steps, source})
                           : shared;
    ProbeInfo info{.id = "barrier." + pattern.id,
                   .summary = pattern.summary,
                   .subject = pattern.subject,
                   .spec = spec::c("synchronization-functions"),
                   .advice = advice,
                   .needs = pattern.needs,
                   .after = pattern.after,
                   .kernel = {whole, pattern.kernel, pattern.parts, "", pattern.newest_standard}};
    catalog.add(info, [=](Fixture& test) {
      const auto kernel = test.kernel();
      check_pattern(test, kernel, pattern,
                    {pattern.company == Company::alone ? 1 : usual_size(test, kernel)}, 3);
    });
    if (pattern.company == Company::alone) continue;

    info.after = {info.id};
    info.id += ".sizes";
    info.summary += ", in many groups of several sizes";
    info.deep = true;
    catalog.add(info, [=](Fixture& test) {
      check_pattern(test, test.kernel(), pattern, {1, 2, 7, 33, 64}, 32);
    });
  }
}

}  // namespace clprobe::probes
