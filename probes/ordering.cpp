// Litmus tests of the memory model. A pass is no proof: it says that an outcome was not seen.
#include "kernels/ordering.hpp"
#include "battery.hpp"
#include "probe/kit.hpp"

namespace clprobe::probes {
namespace {

struct Litmus {
  const char* name;
  const char* summary;
  const char* outcome;  // that must not be seen
  std::vector<Need> needs;
};

constexpr auto stale = "a flag came before its data";
constexpr auto backwards = "a second load gave an older value than the first";
constexpr auto both_missed = "each work-item missed the other's store";

// A GPU needs many groups to be busy. A CPU runs a group on one core, and needs long ones.
struct Crowd {
  std::size_t groups;
  std::size_t width;
  std::size_t instances;
  std::size_t launches;
};

Crowd crowd_for(Fixture& test, const Kernel& kernel, bool is_apart) {
  const auto limit = test.group_limit(kernel) / 2 * 2;
  if (limit == 0) Fixture::skip("the driver claims only groups of one for this kernel");
  const auto units = test.claims().number("CL_DEVICE_MAX_COMPUTE_UNITS");
  if (test.claims().is_gpu()) return {8 * units, std::min<std::size_t>(limit, 128), 1U << 19U, 16};
  // Only what really runs side by side can race.
  return units > 1 && is_apart ? Crowd{2, 2, 1U << 16U, 16} : Crowd{2, 2, 64, 1};
}

void seek_outcome(Fixture& test, const char* outcome, bool is_apart) {
  const auto litmus = test.kernel();
  const auto tally = test.kernel("tally");
  const auto crowd = crowd_for(test, litmus, is_apart);
  const auto zeros = [&](std::size_t count) { return test.buffer(std::vector<cl_uint>(count)); };
  const auto xs = zeros(crowd.instances);
  const auto ys = zeros(crowd.instances);
  const auto seen = zeros(2 * crowd.instances);
  const auto counts = zeros(2);
  const auto count = static_cast<cl_uint>(crowd.instances);
  test.set_arguments(litmus, {xs, ys, seen, count, cl_int{is_apart}, test.choice()});
  test.set_arguments(tally, {xs, ys, seen, count, counts});
  const auto global = test.sizes({crowd.groups * crowd.width});
  const auto local = test.sizes({crowd.width});
  for (std::size_t i = 0; i < crowd.launches; ++i) {
    test.call(cl::EnqueueNDRangeKernel, test.queue(), litmus, 1, nullptr, global, local, 0, nullptr,
              nullptr);
    test.call(cl::EnqueueNDRangeKernel, test.queue(), tally, 1, nullptr, global, nullptr, 0,
              nullptr, nullptr);
  }
  const auto found = test.read(counts);
  const auto all = static_cast<cl_uint>(crowd.instances * crowd.launches);
  test.expect_all(found.slice(1, 1), all, "the number of tries");
  test.judge_as_race();
  test.phrase_next(text::format("{} in {} of {} tries, {}", outcome, found[0], all,
                                is_apart ? "between groups" : "within a group"));
  test.expect_all(found.slice(0, 1), 0, text::format("tries in which {}", outcome));
  test.observe(text::format("not seen in {} tries", all));
}

Source litmus_source(const text::EmbeddedFile& tests, const char* cell, const std::string& scope) {
  return {text::format("{} {}", tests.name, scope), [=] {
            const auto whole =
                text::replace_all(kernels::ordering::litmus.content, "TESTS\n", tests.content);
            return text::replace_all(text::replace_all(whole, "CELL", cell), "SCOPE", scope);
          }};
}

void add_litmus(Catalog& catalog, ProbeInfo info, const Litmus& litmus, bool is_apart) {
  info.id = text::format("ordering.{}.{}", litmus.name, is_apart ? "device" : "group");
  info.summary =
      text::format("{}, {}", litmus.summary, is_apart ? "between groups" : "within a group");
  info.needs.insert(info.needs.end(), litmus.needs.begin(), litmus.needs.end());
  info.kernel.name = "litmus";
  info.kernel.parts = {litmus.name, "tally"};
  catalog.add(std::move(info), [=, outcome = litmus.outcome](Fixture& test) {
    seek_outcome(test, outcome, is_apart);
  });
}

// OpenCL 1.x promises none of this, but programs rely on it.
void add_idioms(Catalog& catalog) {
  const auto source = litmus_source(kernels::ordering::legacy, "volatile uint", "");
  for (const auto& litmus : std::initializer_list<Litmus>{
           {"message.fence", "data stored before mem_fence and an atomic flag come first", stale},
           {"message.atomic-data", "data exchanged before mem_fence and a flag come first", stale},
           {"message.volatile", "data stored before mem_fence and a volatile flag come first",
            stale},
           {"coherence.legacy", "atomic functions see a cell's values in order", backwards}}) {
    for (const bool is_apart : {true, false}) {
      add_litmus(catalog,
                 {.spec = spec::c("legacy-mem-fence-functions"),
                  .advice = "Pass data between groups from one launch to the next instead.",
                  .severity = Severity::hazard,
                  .needs = {needs::opencl_c(1, 1)},
                  .kernel = {source}},
                 litmus, is_apart);
    }
  }
}

void add_promises(Catalog& catalog, bool is_apart) {
  const auto source = litmus_source(kernels::ordering::c11, "atomic_uint",
                                    is_apart ? "memory_scope_device" : "memory_scope_work_group");
  const auto acq_rel = needs::feature("__opencl_c_atomic_order_acq_rel");
  const auto seq_cst = needs::feature("__opencl_c_atomic_order_seq_cst");
  ProbeInfo info{.spec = spec::api("memory-ordering-rules"),
                 .advice = "Synchronise with barriers, and between kernel launches.",
                 .needs = {needs::opencl_c(2, 0)},
                 .kernel = {.source = source, .newest_standard = true}};
  if (is_apart) info.needs.push_back(needs::feature("__opencl_c_atomic_scope_device"));
  for (const auto& litmus : std::initializer_list<Litmus>{
           {"message.release-acquire",
            "an acquire sees atomic stores before the release",
            stale,
            {acq_rel}},
           {"message.plain-data",
            "an acquire sees plain stores before the release",
            stale,
            {acq_rel}},
           {"message.c11-fence",
            "release and acquire fences order relaxed atomics",
            stale,
            {acq_rel}},
           {"load-buffering.release-acquire",
            "an acquire never sees what follows from it",
            "each work-item saw the other's later store",
            {acq_rel}},
           {"store-buffering.seq-cst",
            "sequentially consistent atomics have one order",
            both_missed,
            {seq_cst}},
           {"store-buffering.c11-fence",
            "sequentially consistent fences have one order",
            both_missed,
            {seq_cst}},
           {"coherence.relaxed", "relaxed loads see a cell's values in order", backwards}}) {
    // OpenCL 2.0 promises the one order only from the device's scope on.
    const bool is_promised = is_apart || litmus.outcome != std::string_view(both_missed);
    info.severity = is_promised ? Severity::violation : Severity::hazard;
    add_litmus(catalog, info, litmus, is_apart);
  }
}

}  // namespace

void add_ordering(Catalog& catalog) {
  add_idioms(catalog);
  for (const bool is_apart : {true, false}) add_promises(catalog, is_apart);
  catalog.set_usual_trigger("ordering",
                            "*mem_fence( atomic_work_item_fence( > atomic_*_explicit( > volatile");
}

}  // namespace clprobe::probes
