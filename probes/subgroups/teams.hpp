#pragma once

#include "probe/kit.hpp"

// Collective functions come in the same forms for work-groups and for sub-groups. A team is either.
namespace clprobe::probes {

struct Scope {
  std::string prefix;  // of the functions' names
  std::string name;    // in ids and summaries
  std::string spec;
  std::string advice;
  Need need;
  text::Strings after;
  Source::Replacements placeholders;
};

const Scope& work_group_scope();
const Scope& sub_group_scope();

// The kernels, for this scope, after what they all have in common.
Source in_scope(const Scope& scope, const std::string& name, std::vector<Source> kernels);

// `wanted`, cut down to what the driver claims for the kernel.
Extent claimed_part_of(Fixture& test, const Kernel& kernel, const Extent& wanted);
// More than one warp, and likely to end in a partial sub-group.
inline constexpr std::size_t usual_team_group = 40;
inline constexpr std::size_t groups_launched = 2;

struct Members {
  std::vector<std::size_t> ids;  // global linear ids, in the order of their lanes
  cl_uint full_size = 0;         // which the last sub-group may fall short of
};

// Launches a kernel that begins as kernels/subgroups/placing.cl says, and returns its teams.
std::vector<Members> run_teams(Fixture& test, const Kernel& kernel, const Extent& group,
                               const Memory& out, const Memory& in, cl_uint n);

void add_sub_group_layout(Catalog& catalog);
void add_team_arithmetic(Catalog& catalog, const Scope& scope);
void add_work_group_exchanges(Catalog& catalog);
void add_sub_group_exchanges(Catalog& catalog);

}  // namespace clprobe::probes
