// What a barrier makes visible, what must survive it, and the algorithms that are built on it.
#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/barrier.hpp"
#include "patterns.hpp"

namespace clprobe::probes {
namespace {

void one_step(Team& t) { t.step(t.n); }

// A step, after which each work-item combines its new value with its old one.
void step_and_combine(Team& t,
                      const std::function<cl_uint(cl_uint v, cl_uint old, cl_uint me)>& f) {
  const auto before = t.values;
  t.step(t.n);
  t.each([&](cl_uint v, cl_uint me) { return f(v, before[me], me); });
}

// The same with a second step in between, and the value from after the first one.
void two_steps_and_combine(
    Team& t, const std::function<cl_uint(cl_uint old, cl_uint middle, cl_uint me)>& f) {
  const auto before = t.values;
  t.step(t.n);
  const auto middle = t.values;
  t.step(1);
  t.each([&](cl_uint v, cl_uint me) { return v + f(before[me], middle[me], me); });
}

void add_fences(Catalog& catalog, const Source& source) {
  add_patterns(catalog, source, "Exchange data through local memory, with a plain barrier.",
               {{"fence.global", "a barrier orders a group's stores to global memory",
                 "global_fence", [](Team& t) { t.steps(t.n); }},
                {"fence.both", "one barrier orders local and global memory together", "both_fences",
                 one_step},
                {"mem-fence", "mem_fence and its read and write forms work beside a barrier",
                 "memory_fences", one_step},
                {.id = "work-group-barrier",
                 .summary = "work_group_barrier works with and without a scope",
                 .kernel = "newer_spelling",
                 .model = one_step,
                 .after = {"barrier.fence.global"},
                 .needs = {needs::opencl_c(2, 0)},
                 .newest_standard = true}});
}

void add_private_data(Catalog& catalog, const Source& source) {
  const auto bytes =
      needs::either(needs::opencl_c(1, 1), needs::extension("cl_khr_byte_addressable_store"));
  add_patterns(
      catalog, source, "Keep such data in local memory across the barrier, or compute it again.",
      {{"private.scalars", "bytes, floats and conditions survive a barrier", "live_scalars",
        [](Team& t) {
          step_and_combine(t, [](cl_uint v, cl_uint old, cl_uint) {
            return (v + (old & 0xffU) + (old & 0x7fffU) + (old & 0xffffU)) * (old % 8 < 4 ? 3 : 1);
          });
        }},
       {"private.vectors",
        "narrow and wide vectors survive a barrier",
        "live_vectors",
        [](Team& t) {
          const auto in = pattern_inputs(16);
          step_and_combine(t, [&](cl_uint v, cl_uint old, cl_uint me) {
            return 3 * old * v + in[(me + t.n) % 16] * old + v;
          });
        },
        {},
        {needs::opencl_c(1, 1)}},
       {"private.array", "an array that is indexed at run time survives barriers", "live_array",
        [](Team& t) {
          two_steps_and_combine(t, [&](cl_uint old, cl_uint middle, cl_uint me) {
            return old * (me % 7) + (t.n % 7 == 0 ? middle : 0);
          });
        }},
       {"private.struct",
        "a struct with padding survives a barrier",
        "live_struct",
        [](Team& t) {
          step_and_combine(t, [&](cl_uint v, cl_uint old, cl_uint me) {
            const std::array<cl_uint, 3> words{1, old & 0xffffU, 2};
            return v + (old & 0xffU) + old + words.at((me + t.n) % 3);
          });
        },
        {},
        {bytes}},
       {"private.pointers", "a pointer to a private variable stays valid across barriers",
        "live_pointers", [](Team& t) {
          two_steps_and_combine(t, [&](cl_uint old, cl_uint middle, cl_uint me) {
            return old + 3 + middle * ((me + t.n) % 2 == 0 ? 1 : 3);
          });
        }}});
  add_patterns(catalog, source, "Pass local memory as an argument, and use it in whole words.",
               {{"local.declared", "a local array that the kernel declares is shared by the group",
                 "declared_array", one_step},
                {"local.broadcast",
                 "one work-item can tell all the others through a local variable", "broadcast",
                 [](Team& t) {
                   for (cl_uint i = 0; i < t.n; ++i) {
                     const auto shared = t.values[(7 * i + 3) % t.values.size()];
                     t.each([&](cl_uint v, cl_uint) { return 3 * v + shared; });
                   }
                 }},
                {"local.bytes",
                 "work-items can store neighbouring bytes of local memory",
                 "local_bytes",
                 one_step,
                 {},
                 {bytes}}});
}

void add_algorithms(Catalog& catalog, const Source& source) {
  const text::Strings loops{"barrier.loop.counted"};
  add_patterns(catalog, source, "Have one work-item of each group do this step alone.",
               {{"algorithm.reduction", "a tree reduction sums a group", "reduce",
                 [](Team& t) {
                   const auto sum = std::accumulate(t.values.begin(), t.values.end(),
                                                    static_cast<cl_uint>(t.n * t.values.size()));
                   std::fill(t.values.begin(), t.values.end(), sum);
                 },
                 loops},
                {"algorithm.scan", "a scan in doubling steps gives the prefix sums", "scan",
                 [](Team& t) {
                   cl_uint sum = 0;
                   t.each([&](cl_uint v, cl_uint) { return sum += v + t.n; });
                 },
                 loops},
                {"algorithm.sort", "conditional swaps between barriers sort a group", "sort",
                 [](Team& t) {
                   t.each([&](cl_uint v, cl_uint) { return v * t.n; });
                   std::sort(t.values.begin(), t.values.end());
                 },
                 loops}});
}

}  // namespace

void add_barrier_data(Catalog& catalog) {
  const Source source = kernels::barrier::data;
  add_fences(catalog, source);
  add_private_data(catalog, source);
  add_algorithms(catalog, source);
}

}  // namespace clprobe::probes
