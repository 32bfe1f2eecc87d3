#include "teams.hpp"

#include <algorithm>
#include <map>

#include "battery.hpp"
#include "group_sizes.hpp"
#include "kernels/subgroups.hpp"

namespace clprobe::probes {

const Scope& work_group_scope() {
  static const Scope scope{"work_group",
                           "work-group",
                           spec::c("work-group-functions"),
                           "Write it yourself, with local memory and barriers.",
                           needs::feature("__opencl_c_work_group_collective_functions"),
                           {"barrier.basic"},
                           {{"TEAM_ID", "0"},
                            {"LANE", "get_local_linear_id()"},
                            {"TEAM_SIZE", "get_local_size(0)"},
                            {"FULL_SIZE", "size"}}};
  return scope;
}

const Scope& sub_group_scope() {
  static const Scope scope{"sub_group",
                           "sub-group",
                           spec::c("sub-group-functions"),
                           "Exchange the data through local memory, with a work-group barrier.",
                           {"sub-groups",
                            [](const Claims& claims) {
                              return claims.c_versions().back() >= version(2, 0) &&
                                     (claims.has_extension("cl_khr_subgroups") ||
                                      claims.has_feature("__opencl_c_subgroups"));
                            }},
                           {"subgroups.basic"},
                           {{"TEAM_ID", "get_sub_group_id()"},
                            {"LANE", "get_sub_group_local_id()"},
                            {"TEAM_SIZE", "get_sub_group_size()"},
                            {"FULL_SIZE", "get_max_sub_group_size()"}}};
  return scope;
}

Source in_scope(const Scope& scope, const std::string& name, std::vector<Source> kernels) {
  kernels.insert(kernels.begin(), {kernels::subgroups::prelude, kernels::subgroups::placing});
  auto placeholders = scope.placeholders;
  placeholders.emplace_back("SCOPE", scope.prefix);
  return Source::joined(name, std::move(kernels)).replacing(placeholders);
}

Extent claimed_part_of(Fixture& test, const Kernel& kernel, const Extent& wanted) {
  if (wanted.sizes.size() > 1) return group_or_one(test, kernel, wanted);
  return std::min(wanted.items(), test.group_limit(kernel));
}

std::vector<Members> run_teams(Fixture& test, const Kernel& kernel, const Extent& group,
                               const Memory& out, const Memory& in, cl_uint n) {
  // Groups follow each other in the last dimension, so that each has a run of linear ids.
  Range range{.global = group, .local = group};
  range.global.sizes.back() *= groups_launched;
  const auto items = range.global.items();
  const auto buffer = test.output<cl_uint>(3 * items);
  test.run(kernel, range, {out, in, buffer, static_cast<cl_uint>(items), n});
  const auto places = test.read(buffer);

  std::map<std::pair<std::size_t, cl_uint>, Members> by_place;
  for (std::size_t id = 0; id < items; ++id) {
    auto& members = by_place[{id / group.items(), places[id]}];
    members.ids.push_back(id);
    members.full_size = places[2 * items + id];
  }
  std::vector<Members> teams;
  for (auto& [place, members] : by_place) {
    std::stable_sort(members.ids.begin(), members.ids.end(), [&](std::size_t a, std::size_t b) {
      return places[items + a] < places[items + b];
    });
    teams.push_back(std::move(members));
  }
  return teams;
}

void add_subgroups(Catalog& catalog) {
  add_sub_group_layout(catalog);
  add_team_arithmetic(catalog, sub_group_scope());
  add_sub_group_exchanges(catalog);
  add_team_arithmetic(catalog, work_group_scope());
  add_work_group_exchanges(catalog);
  catalog.set_usual_trigger(
      "subgroups",
      "work_group_all( work_group_any( > work_group_reduce* work_group_scan* work_group_broadcast( "
      "> "
      "sub_group_*rotate( > sub_group_shuffle* > sub_group_*ballot* > *sub_group*(");
}

}  // namespace clprobe::probes
