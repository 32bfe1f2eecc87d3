#include "idioms.hpp"

#include "../group_sizes.hpp"
#include "kernels/workitem.hpp"

namespace clprobe::probes {
namespace {

constexpr cl_uint line_items = 48;

Range line_for(Fixture& test, const Kernel& kernel, std::size_t global = line_items) {
  return {.global = global, .local = group_or_one(test, kernel, 16)};
}

void store_own_ids(Fixture& test) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(line_items);
  test.run(kernel, line_for(test, kernel), {out});
  test.expect_equal(test.read(out), ramp<cl_uint>(line_items), "the id from group and local ids");
}

void visit_once(Fixture& test) {
  constexpr std::size_t many = 16 * 131;
  const auto kernel = test.kernel();
  const auto visits = test.buffer(std::vector<cl_uint>(many));
  test.run(kernel, line_for(test, kernel, many), {visits});
  test.expect_all(test.read(visits), 1, "the runs of work-item");
}

void visit_in_queued_ranges(Fixture& test) {
  const auto kernel = test.kernel();
  const auto visits = test.buffer(std::vector<cl_uint>(line_items));
  const auto group = test.sizes(line_for(test, kernel).local.sizes);
  test.set_arguments(kernel, {visits});
  // One array for all the launches: the driver must have copied it when the call returns.
  const auto global = test.host<std::size_t>({0}, "global");
  for (const std::size_t size : {48, 16, 32}) {
    test.store(global, {size});
    test.call(cl::EnqueueNDRangeKernel, test.queue(), kernel, 1, nullptr, global, group, 0, nullptr,
              nullptr);
  }
  test.expect_equal(test.read(visits),
                    tabulate<cl_uint>(line_items, [](auto i) { return 3 - i / 16; }),
                    "after ranges of 48, 16 and 32, the runs of work-item");
}

void visit_as_task(Fixture& test) {
  const auto kernel = test.kernel();
  const auto visits = test.buffer<cl_uint>({0, 0});
  test.set_arguments(kernel, {visits});
  test.call(cl::EnqueueTask, test.queue(), kernel, 0, nullptr, nullptr);
  test.expect_equal(test.read(visits), {1, 0}, "the runs of work-item");
}

void visit_nothing(Fixture& test) {
  const auto kernel = test.kernel();
  const auto visits = test.buffer(std::vector<cl_uint>(line_items));
  test.run(kernel, line_for(test, kernel), {visits});
  for (const auto& range :
       {line_for(test, kernel, 0), Range{.global = 0}, Range{.global = {4, 0}}}) {
    test.in_case("a range of " + range.text(), [&] {
      test.expect_success(test.try_run(kernel, range), "the launch");
      test.expect_all(test.read(visits), 1, "the runs of work-item");
    });
  }
}

void return_early(Fixture& test) {
  const auto kernel = test.kernel();
  for (const cl_int count : {1, 17, 47}) {
    test.in_case(text::format("{} of {} work-items store", count, line_items), [&] {
      const auto out = test.output<cl_uint>(line_items);
      test.run(kernel, line_for(test, kernel), {out, count});
      const auto stored = test.read(out);
      test.expect_equal(stored.slice(0, count), ramp<cl_uint>(count), "the id");
      test.expect_untouched(stored.slice(count, line_items - count), "the rest");
    });
  }
}

void cross_boundary(Fixture& test, std::uint64_t boundary) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(line_items);
  auto range = line_for(test, kernel);
  const auto offset = boundary - 24;
  range.offset = offset;
  test.run(kernel, range, {out});
  test.expect_equal(
      test.read(out), tabulate<cl_uint>(line_items, [&](auto i) { return (offset + i) >> 4U; }),
      [&](std::size_t i) { return text::format("get_global_id(0) / 16 for id {}", offset + i); });
}

void flatten(Fixture& test) {
  const auto kernel = test.kernel();
  const Range range{.global = {4, 9, 10}, .local = group_or_one(test, kernel, {2, 3, 5})};
  const auto count = static_cast<cl_uint>(range.global.items());
  const auto out = test.output<cl_uint>(count);
  test.run(kernel, range, {out, count});
  test.expect_equal(test.read(out), ramp<cl_uint>(count),
                    range.text() + ": the index from a loop over the dimensions");
}

KernelSpec idiom(const char* name, text::Strings parts = {}) {
  return {kernels::workitem::idioms, name, std::move(parts)};
}

void add_launches(Catalog& catalog) {
  const auto launch = spec::api("clEnqueueNDRangeKernel");
  catalog.add({.id = "workitem.exactly-once",
               .summary = "each work-item of many groups runs exactly once",
               .spec = launch,
               .advice = "Do not trust this device's results. Update the driver.",
               .kernel = idiom("count_visits")},
              visit_once);
  catalog.add({.id = "workitem.queued-ranges",
               .summary = "launches that wait in a queue each keep their own range",
               .spec = launch,
               .advice = "Call clFinish before launching a kernel with another range.",
               .after = {"workitem.exactly-once"},
               .kernel = idiom("count_visits")},
              visit_in_queued_ranges);
  catalog.add({.id = "workitem.task",
               .summary = "clEnqueueTask runs one work-item, with id 0",
               .spec = spec::api("clEnqueueTask"),
               .advice = "Call clEnqueueNDRangeKernel with a global and a local size of 1.",
               .after = {"workitem.exactly-once"},
               .kernel = idiom("count_visits")},
              visit_as_task);
  catalog.add({.id = "workitem.empty-range",
               .summary = "a global size of 0 is accepted, and runs nothing",
               .spec = launch,
               .advice = "Leave out the launch when there is no work.",
               .needs = {needs::opencl(2, 1)},
               .after = {"workitem.exactly-once"},
               .kernel = idiom("count_visits")},
              visit_nothing);

  const Need wide_addresses{"64-bit addresses", [](const Claims& claims) {
                              return sizeof(std::size_t) == 8 &&
                                     claims.number("CL_DEVICE_ADDRESS_BITS") == 64;
                            }};
  for (const unsigned bits : {31, 32}) {
    catalog.add({.id = text::format("workitem.large-offset.{}-bits", bits),
                 .summary = text::format("global ids go on past 2^{}", bits),
                 .spec = launch,
                 .advice = "Pass a large offset as a ulong argument, and add it in the kernel.",
                 .needs = {needs::opencl_c(1, 1), needs::int64(), wide_addresses},
                 .after = {"workitem.offset.1d"},
                 .kernel = idiom("high_ids")},
                [=](Fixture& test) { cross_boundary(test, std::uint64_t{1} << bits); });
  }
}

}  // namespace

void add_workitem_idioms(Catalog& catalog) {
  const auto add = [&](ProbeInfo info, void (*body)(Fixture&)) {
    info.spec = spec::c("work-item-functions");
    catalog.add(std::move(info), body);
  };
  add({.id = "workitem.early-return",
       .summary = "work-items past the end of the data can return at once",
       .advice = "Pad the buffers to whole groups instead.",
       .kernel = idiom("guarded")},
      return_early);
  const std::string pass_ids = "Ask for ids in the kernel itself, and pass them on as arguments.";
  add({.id = "workitem.call.function",
       .summary = "the work-item functions work in a function that is not inlined",
       .advice = pass_ids,
       .kernel = idiom("from_function")},
      store_own_ids);
  add({.id = "workitem.call.kernel",
       .summary = "the work-item functions work in a kernel that another one calls",
       .advice = pass_ids,
       .kernel = idiom("caller", {"callee"})},
      store_own_ids);
  const std::string unroll = "Call the work-item functions with the constants 0, 1 and 2.";
  add({.id = "workitem.loop-index.work-dim",
       .summary = "a loop up to get_work_dim() flattens the global id",
       .advice = unroll,
       .after = {"workitem.dimensions.3d"},
       .kernel = idiom("flatten"),
       .trigger = "dimension-in-loop"},
      flatten);
  add({.id = "workitem.loop-index.from-groups",
       .summary = "a loop over three dimensions builds an index from group and local ids",
       .subject = "an index that a loop builds from group and local ids",
       .advice = unroll,
       .after = {"workitem.dimensions.3d"},
       .kernel = idiom("flatten_by_group"),
       .trigger = "dimension-in-loop"},
      flatten);
  add_launches(catalog);
}

}  // namespace clprobe::probes
