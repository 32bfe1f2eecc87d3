// Reductions, scans and broadcasts, for each type and for groups of every kind.
#include <algorithm>
#include <array>
#include <limits>

#include "kernels/subgroups.hpp"
#include "teams.hpp"
// After the above, which choose the version of OpenCL.
#include <CL/cl_half.h>

namespace clprobe::probes {
namespace {

// In the order of the kernel's rows. All but the last have a row for each operation.
const text::Strings collective_forms{"reduce", "scan_inclusive", "scan_exclusive", "broadcast"};
constexpr std::array operation_names{"add", "min", "max"};
constexpr std::size_t broadcast_row = 9;
constexpr cl_uint broadcast_lane = 5;

template <class T>
using Working = std::conditional_t<std::is_same_v<T, Half>, float, T>;

template <class T>
T stored(Working<T> value) {
  if constexpr (std::is_same_v<T, Half>) {
    return Half{cl_half_from_float(value, CL_HALF_RTE)};
  } else {
    return value;
  }
}

// Values of both signs that use much of the type, and whose sums are exact in any order.
template <class T>
std::vector<Working<T>> team_inputs(std::size_t count) {
  Random random(count);
  return tabulate<Working<T>>(count, [&](std::size_t) -> Working<T> {
    const auto step = static_cast<int>(random.below(50)) * 2 - 49;
    if constexpr (std::is_unsigned_v<T>) {
      return static_cast<T>(random.bits());
    } else if constexpr (std::is_same_v<T, double>) {
      return step * (1 + 0x1p-30);
    } else if constexpr (!std::is_integral_v<T>) {
      return static_cast<float>(step) / 4;
    } else if constexpr (sizeof(T) < 4) {
      return static_cast<T>(step % 4);
    } else {
      return step * ((T{1} << (8 * sizeof(T) - 22)) + 1);
    }
  });
}

template <class W>
W folded(std::size_t operation, const std::vector<W>& values, std::size_t count) {
  using Limits = std::numeric_limits<W>;
  const W highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const W lowest = Limits::has_infinity ? static_cast<W>(-highest) : Limits::lowest();
  W result = std::array<W, 3>{0, highest, lowest}.at(operation);
  for (std::size_t i = 0; i < count; ++i) {
    const W v = values[i];
    result = operation == 0   ? static_cast<W>(result + v)
             : operation == 1 ? std::min(result, v)
                              : std::max(result, v);
  }
  return result;
}

template <class T>
std::vector<T> right_row(std::size_t row, const std::vector<Working<T>>& in,
                         const std::vector<Members>& teams) {
  using W = Working<T>;
  std::vector<T> right(in.size());
  for (const auto& team : teams) {
    const auto size = team.ids.size();
    const auto values = tabulate<W>(size, [&](std::size_t lane) { return in[team.ids[lane]]; });
    const auto form = row / 3;
    const W whole =
        row == broadcast_row ? values[broadcast_lane % size] : folded(row % 3, values, size);
    W before = folded(row % 3, values, 0);
    for (std::size_t lane = 0; lane < size; ++lane) {
      const W through = folded<W>(row % 3, {before, values[lane]}, 2);
      right[team.ids[lane]] = stored<T>(form == 1 ? through : form == 2 ? before : whole);
      before = through;
    }
  }
  return right;
}

template <class T>
void check_arithmetic(Fixture& test, const Scope& scope, const text::Strings& forms,
                      const std::vector<Extent>& groups) {
  const auto kernel = test.kernel();
  for (const auto& wanted : groups) {
    const auto group = claimed_part_of(test, kernel, wanted);
    test.in_case("groups of " + group.text(), [&] {
      const auto items = groups_launched * group.items();
      const auto in = team_inputs<T>(items);
      const auto out = test.output<T>((broadcast_row + 1) * items);
      const auto teams = run_teams(
          test, kernel, group, out,
          test.buffer(tabulate<T>(items, [&](std::size_t i) { return stored<T>(in[i]); })),
          broadcast_lane);
      const auto results = test.read(out);
      for (std::size_t row = 0; row <= broadcast_row; ++row) {
        const auto& form = collective_forms[row / 3];
        if (!text::has(forms, form)) continue;
        auto function = scope.prefix + "_" + form;
        if (row != broadcast_row) function += text::format("_{}", operation_names.at(row % 3));
        test.expect_equal(
            results.slice(row * items, items), right_row<T>(row, in, teams),
            [&](std::size_t i) { return text::format("{} in work-item {}", function, i); });
      }
    });
  }
}

struct TeamType {
  std::string name;
  decltype(&check_arithmetic<cl_int>) check;
  std::vector<Need> needs;
};

std::vector<TeamType> team_types(const Scope& scope) {
  std::vector<TeamType> types{{"int", check_arithmetic<cl_int>},
                              {"uint", check_arithmetic<cl_uint>},
                              {"long", check_arithmetic<cl_long>, {needs::int64()}},
                              {"ulong", check_arithmetic<cl_ulong>, {needs::int64()}},
                              {"float", check_arithmetic<float>},
                              {"double", check_arithmetic<double>, {needs::fp64()}},
                              {"half", check_arithmetic<Half>, {needs::fp16()}}};
  if (&scope == &sub_group_scope()) {
    const auto extended = needs::extension("cl_khr_subgroup_extended_types");
    types.push_back({"char", check_arithmetic<cl_char>, {extended}});
    types.push_back({"ushort", check_arithmetic<cl_ushort>, {extended}});
  }
  return types;
}

}  // namespace

void add_team_arithmetic(Catalog& catalog, const Scope& scope) {
  const auto types = team_types(scope);
  std::vector<Source> kernels;
  for (const auto& type : types) {
    kernels.push_back(Source(kernels::subgroups::arithmetic).replacing({{"TYPE", type.name}}));
  }
  const auto source = in_scope(scope, "kernels/subgroups/arithmetic.cl", kernels);
  const auto add = [&](ProbeInfo info, const TeamType& type, const text::Strings& forms,
                       const std::vector<Extent>& groups) {
    info.id = text::format("subgroups.{}.{}", scope.name, info.id);
    info.spec = scope.spec;
    info.advice = scope.advice;
    info.needs = type.needs;
    info.needs.insert(info.needs.begin(), scope.need);
    info.kernel = {source, "of_" + type.name, forms, "", true};
    info.kernel.parts.push_back(type.name);
    catalog.add(info, [=, &scope](Fixture& test) { type.check(test, scope, forms, groups); });
    return info.id;
  };

  const auto& plain = types.front();
  text::Strings on_int;
  for (const auto& form : collective_forms) {
    on_int.push_back(add({.id = text::replace_all(form, "_", "-"),
                          .summary = text::format("{}_{} is right for int", scope.prefix, form),
                          .after = scope.after},
                         plain, {form}, {usual_team_group}));
  }
  const auto variant = [&](const std::string& id, const std::string& how) {
    return ProbeInfo{
        .id = id,
        .summary = text::format("{} reductions and scans are right {}", scope.name, how),
        .after = on_int};
  };
  add(variant("group-of-one", "in a group of one"), plain, collective_forms, {1});
  add(variant("large-group", "in a group of up to 1024"), plain, collective_forms, {1024});
  add(variant("3d", "in a 3D group"), plain, {collective_forms.begin(), collective_forms.end() - 1},
      {{4, 3, 2}});
  for (auto type = types.begin() + 1; type != types.end(); ++type) {
    add(variant(type->name, "for " + type->name), *type, collective_forms, {usual_team_group});
  }
  auto sweep = variant("every-size", "in groups of every size up to 130");
  sweep.deep = true;
  const auto sizes = ramp<std::size_t>(130, 1);
  add(sweep, plain, collective_forms, {sizes.begin(), sizes.end()});
}

}  // namespace clprobe::probes
