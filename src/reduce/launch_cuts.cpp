#include <algorithm>
#include <bit>

#include "launch/words.hpp"
#include "probe/launch.hpp"
#include "reduce/cuts.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

using launch::Launch;

Cut resizing(const Launch& sizes) {
  std::string name;
  for (const auto* list : {&sizes.global, &sizes.local, &sizes.offset}) {
    for (const auto size : *list) name += text::format("{} ", size);
  }
  return {{},
          [global = sizes.global, local = sizes.local, offset = sizes.offset](Candidate& one) {
            one.launch.value().global = global;
            one.launch.value().local = local;
            one.launch.value().offset = offset;
          },
          name};
}

// A kernel often spells out the size of its groups, so that number may have to change with it.
void add_smaller_groups(Cuts& cuts, const Candidate& candidate, std::size_t dimension,
                        std::size_t size) {
  auto smaller = candidate.launch.value();
  const auto old = std::exchange(smaller.local[dimension], size);
  smaller.global[dimension] = std::max<std::size_t>(smaller.global[dimension] / old, 1) * size;
  auto cut = resizing(smaller);
  const Code code(candidate.tokens);
  for (std::size_t i = 0; i < code.size(); ++i) {
    const auto value = integer_in(code[i]).value_or(0);
    if (value == old || (value == old - 1 && old > 4))
      cut.splices.push_back(splice(code, {i, i + 1}, std::to_string(value + size - old)));
  }
  if (!cut.splices.empty()) cuts.push_back(std::move(cut));
  cuts.push_back(resizing(smaller));
}

// Calls `change` for the input of the argument that had this index at the start, or for all.
Cut changing_input(std::optional<std::size_t> origin, const std::string& name,
                   const std::function<void(launch::Data&, launch::TestArgument::Kind)>& change) {
  return {{},
          [=](Candidate& one) {
            for (auto& argument : one.launch.value().arguments) {
              const auto own = one.origins[argument.index];
              if (argument.input && origin.value_or(own) == own)
                change(*argument.input, argument.kind);
            }
          },
          text::format("{} {}", origin.value_or(SIZE_MAX), name)};
}

Cut shortening(std::optional<std::size_t> origin, std::size_t count) {
  return changing_input(origin, std::to_string(count), [=](launch::Data& data, auto kind) {
    if (kind == launch::TestArgument::Kind::buffer) data.count = std::min(data.count, count);
  });
}

Cut filling(std::optional<std::size_t> origin, const char* value) {
  return changing_input(origin, text::format("repeat {}", value), [=](launch::Data& data, auto) {
    if (data.fill == launch::Data::Fill::null) return;
    data = {data.type, data.count, {}, {launch::parse_scalar(value, data.type.scalar)}};
  });
}

}  // namespace

Cuts group_cuts(const Candidate& candidate) {
  Cuts cuts;
  if (!candidate.launch || groups_in(*candidate.launch).value_or(0) <= 2) return cuts;
  auto smaller = *candidate.launch;
  for (std::size_t i = 0; i < smaller.dimensions; ++i) {
    smaller.global = smaller.local;
    smaller.global[i] = std::min(2 * smaller.local[i], candidate.launch->global[i]);
    cuts.push_back(resizing(smaller));
  }
  return cuts;
}

Cuts launch_cuts(const Candidate& candidate) {
  Cuts cuts;
  for (const auto& option : candidate.options)
    cuts.push_back({{}, [=](Candidate& one) { std::erase(one.options, option); }, option});
  if (!candidate.launch) return cuts;
  const auto& launch = *candidate.launch;
  auto smaller = launch;
  smaller.offset.clear();
  cuts.push_back(resizing(smaller));
  for (std::size_t i = 0; i < launch.dimensions; ++i) {
    const auto group = launch.local.empty() ? 1 : std::max<std::size_t>(launch.local[i], 1);
    const auto groups = launch.global[i] / group;
    for (const auto fewer : {std::size_t{1}, groups / 16, groups / 2}) {
      smaller = launch;
      smaller.global[i] = fewer * group;
      if (fewer > 0 && fewer < groups) cuts.push_back(resizing(smaller));
    }
    for (const auto size : {group / 8, group / 2}) {
      if (size > 0) add_smaller_groups(cuts, candidate, i, size);
    }
  }
  return cuts;
}

Cuts data_cuts(const Candidate& candidate) {
  if (!candidate.launch) return {};
  const auto& [global, arguments] = std::tie(candidate.launch->global, candidate.launch->arguments);
  const auto items = Extent(global).items();
  Cuts cuts{shortening({}, items)};
  for (const auto& argument : arguments) {
    if (!argument.input) continue;
    const auto origin = candidate.origins[argument.index];
    const auto count = argument.input->count;
    for (const auto fewer : {std::size_t{1}, items, count / 16, std::bit_floor(count - 1)}) {
      if (fewer > 0 && fewer < count) cuts.push_back(shortening(origin, fewer));
    }
    for (const auto* value : {"0", "1"}) cuts.push_back(filling(origin, value));
  }
  return cuts;
}

}  // namespace clprobe::reduce
