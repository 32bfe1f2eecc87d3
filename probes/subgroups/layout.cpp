// How a work-group is divided into sub-groups, as the kernel sees it and as the host is told.
#include <algorithm>

#include "group_sizes.hpp"
#include "kernels/subgroups.hpp"
#include "teams.hpp"

namespace clprobe::probes {
namespace {

// What each work-item of one group has reported.
struct Layout {
  Host<cl_uint> ids;
  Host<cl_uint> lanes;
  Host<cl_uint> sizes;
  Host<cl_uint> max_sizes;
  Host<cl_uint> counts;
  Host<cl_uint> enqueued_counts;
};

Layout layout_of(Fixture& test, const Kernel& kernel, const Extent& group) {
  const auto items = group.items();
  const auto out = test.output<cl_uint>(6 * items);
  test.run(kernel, groups_of(group, 1), {out, static_cast<cl_uint>(items)});
  const auto rows = test.read(out);
  const auto row = [&](std::size_t i) { return rows.slice(i * items, items); };
  return {row(0), row(1), row(2), row(3), row(4), row(5)};
}

// Which work-item goes where is the driver's choice, but only the last sub-group may be smaller.
void expect_partition(Fixture& test, const Layout& layout) {
  const auto items = static_cast<cl_uint>(layout.ids.size());
  test.expect_between(layout.sizes, 1, items, "get_sub_group_size()");
  const auto full = *std::max_element(layout.sizes.begin(), layout.sizes.end());
  const auto count = (items + full - 1) / full;
  test.expect_at_least(layout.max_sizes, full, "get_max_sub_group_size()");
  test.expect_all(layout.max_sizes, layout.max_sizes[0], "get_max_sub_group_size()");
  test.expect_all(layout.counts, count,
                  text::format("with sub-groups of {}, get_num_sub_groups()", full));
  test.expect_between(layout.ids, 0, count - 1, "get_sub_group_id()");

  std::vector<cl_uint> sizes;
  std::vector<AnyOf<cl_uint>> lanes;
  for (const auto id : layout.ids) {
    sizes.push_back(std::min(full, items - id * full));
    lanes.push_back({{0, sizes.back() - 1}});
  }
  test.expect_equal(layout.sizes, sizes, "get_sub_group_size()");
  test.expect_within(layout.lanes, lanes, "get_sub_group_local_id()");

  std::vector<cl_uint> all_lanes = tabulate<cl_uint>(items, [&](auto i) { return i % full; });
  std::sort(all_lanes.begin(), all_lanes.end());
  test.sort(layout.lanes);
  test.expect_equal(layout.lanes, all_lanes, "get_sub_group_local_id(), sorted");
  test.sort(layout.ids);
  test.expect_equal(layout.ids, tabulate<cl_uint>(items, [&](auto i) { return i / full; }),
                    "get_sub_group_id(), sorted");
}

using GroupCheck = std::function<void(Fixture&, const Kernel&, const Extent&)>;

std::function<void(Fixture&)> for_groups(const std::vector<Extent>& groups,
                                         const GroupCheck& check) {
  return [=](Fixture& test) {
    const auto kernel = test.kernel();
    for (const auto& wanted : groups) {
      const auto group = claimed_part_of(test, kernel, wanted);
      test.in_case("groups of " + group.text(), [&] { check(test, kernel, group); });
    }
  };
}

void check_partition(Fixture& test, const Kernel& kernel, const Extent& group) {
  expect_partition(test, layout_of(test, kernel, group));
}

void check_enqueued_count(Fixture& test, const Kernel& kernel, const Extent& group) {
  const auto layout = layout_of(test, kernel, group);
  test.expect_between(layout.counts, 1, static_cast<cl_uint>(group.items()),
                      "get_num_sub_groups()");
  test.expect_all(layout.enqueued_counts, layout.counts[0], "get_enqueued_num_sub_groups()");
}

Host<std::size_t> ask_about(Fixture& test, const Kernel& kernel, Named question,
                            const Extent& input) {
  const auto given = test.sizes(input.sizes);
  const auto answer = test.single<std::size_t>("answer");
  test.call(cl::GetKernelSubGroupInfo, kernel, test.device(), question, given.size_in_bytes(),
            given, sizeof(std::size_t), answer, nullptr);
  return answer;
}

void check_size_query(Fixture& test, const Kernel& kernel, const Extent& group) {
  const auto question = NAMED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
  const auto seen = layout_of(test, kernel, group).max_sizes[0];
  test.expect_all(ask_about(test, kernel, question, group), seen, question.name);
}

void check_count_query(Fixture& test, const Kernel& kernel, const Extent& group) {
  const auto question = NAMED(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE);
  const auto seen = layout_of(test, kernel, group).counts[0];
  test.expect_all(ask_about(test, kernel, question, group), seen, question.name);
}

void check_largest_count(Fixture& test, const Kernel& kernel, const Extent& group) {
  const auto question = NAMED(CL_KERNEL_MAX_NUM_SUB_GROUPS);
  const auto seen = layout_of(test, kernel, group).counts.slice(0, 1);
  test.expect_between(seen, 1,
                      static_cast<cl_uint>(test.claims().number("CL_DEVICE_MAX_NUM_SUB_GROUPS")),
                      "by CL_DEVICE_MAX_NUM_SUB_GROUPS, get_num_sub_groups()");
  test.expect_at_least(ask_about(test, kernel, question, group), seen[0], question.name);
}

void check_size_for_count(Fixture& test) {
  const auto kernel = test.kernel();
  for (const cl_uint count : {1, 2}) {
    test.in_case("asked for " + text::counted(count, "sub-group"), [&] {
      const auto question = NAMED(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT);
      const auto size = ask_about(test, kernel, question, count);
      test.expect_between(size, count == 1 ? 1 : 0, test.group_limit(kernel), question.name);
      if (size[0] == 0) return;
      test.expect_all(layout_of(test, kernel, size[0]).counts, count,
                      text::format("in the suggested group of {}, get_num_sub_groups()", size[0]));
    });
  }
}

void check_required_size(Fixture& test) {
  const auto offered = test.claims().numbers("CL_DEVICE_SUB_GROUP_SIZES_INTEL");
  const auto size = std::find_if(offered.begin(), offered.end(), [](auto one) { return one >= 8; });
  if (size == offered.end()) Fixture::skip("the device offers no sub-groups of 8 or more");
  const auto source = text::replace_word(test.source(), "REQUIRED", std::to_string(*size));
  const auto kernel =
      test.kernel(test.build(source, test.claims().newest_standard()), "describe_required");
  const auto layout = layout_of(test, kernel, 3 * *size);
  test.expect_all(layout.sizes, static_cast<cl_uint>(*size), "get_sub_group_size()");
  expect_partition(test, layout);
}

}  // namespace

void add_sub_group_layout(Catalog& catalog) {
  const auto source = Source::joined("kernels/subgroups/layout.cl",
                                     {kernels::subgroups::prelude, kernels::subgroups::layout});
  const auto add = [&](ProbeInfo info, const std::function<void(Fixture&)>& body) {
    if (info.spec.empty()) info.spec = spec::c("table-subgroup-work-item-functions");
    if (info.id != "subgroups.basic") info.after.emplace_back("subgroups.basic");
    info.needs.insert(info.needs.begin(), sub_group_scope().need);
    if (!info.kernel.source)
      info.kernel = {.source = source, .name = "describe", .newest_standard = true};
    catalog.add(info, body);
  };
  add({.id = "subgroups.basic",
       .summary = "a group of 32 is divided into sub-groups that know their ids and sizes",
       .advice = "Do not use sub-groups on this driver.",
       .fact = "subgroups"},
      for_groups({32}, check_partition));
  const std::string regular = "Use one-dimensional groups that hold whole sub-groups.";
  add({.id = "subgroups.layout.partial",
       .summary = "only the last sub-group of an odd-sized group is smaller",
       .advice = regular},
      for_groups({67}, check_partition));
  add({.id = "subgroups.layout.group-of-one",
       .summary = "a group of one is one sub-group of one",
       .advice = regular},
      for_groups({1}, check_partition));
  add({.id = "subgroups.layout.3d",
       .summary = "the sub-groups of a 3D group are equal, except for the last",
       .spec = spec::api("_mapping_work_items_onto_an_nd_range"),
       .advice = regular},
      for_groups({{20, 3, 2}}, check_partition));
  const std::vector<Extent> groups{32, 67, {20, 3, 2}};
  add({.id = "subgroups.enqueued-count",
       .summary = "get_enqueued_num_sub_groups equals get_num_sub_groups in uniform groups",
       .advice = "Call get_num_sub_groups instead."},
      for_groups(groups, check_enqueued_count));
  add({.id = "subgroups.required-size",
       .summary = "intel_reqd_sub_group_size gives sub-groups of that size",
       .spec = spec::extension("intel/cl_intel_required_subgroup_size"),
       .advice = "Read the size with get_sub_group_size() instead of demanding one.",
       .needs = {needs::extension("cl_intel_required_subgroup_size")},
       // It builds only once the size is filled in, and so would spoil the shared program.
       .kernel = {Source::joined("subgroups/required", {source}), "describe_required"}},
      check_required_size);

  const auto query = [](const std::string& id, const std::string& summary) {
    return ProbeInfo{.id = "subgroups.query." + id,
                     .summary = summary,
                     .spec = spec::api("clGetKernelSubGroupInfo"),
                     .advice = "Launch the kernel once, and let it report on its sub-groups.",
                     .needs = {needs::opencl(2, 1)}};
  };
  add(query("size", "the host is told the sub-group size that the kernel sees"),
      for_groups(groups, check_size_query));
  add(query("count", "the host is told the number of sub-groups that the kernel sees"),
      for_groups(groups, check_count_query));
  add(query("size-for-count", "the group size suggested for a number of sub-groups gives as many"),
      check_size_for_count);
  add(query("largest-count", "no group has more sub-groups than the device and the kernel claim"),
      for_groups({32, {2, 256}}, check_largest_count));
}

}  // namespace clprobe::probes
