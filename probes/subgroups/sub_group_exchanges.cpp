// The barrier of a sub-group, and the functions that extensions add.
#include <algorithm>
#include <bit>

#include "exchanges.hpp"

namespace clprobe::probes {
namespace {

using Known = std::optional<cl_uint>;

// In the probes of divergent code, only some work-items take part.
constexpr const char* taking_part = "x % 3 != 0";
bool takes_part(cl_uint x) { return x % 3 != 0; }

// Gives the model the values of those that take part, and the work-item's rank among them.
auto among_active(const std::function<cl_uint(const std::vector<cl_uint>&, cl_uint rank)>& model) {
  return [=](const Item& l) -> Known {
    if (!takes_part(l.team[l.lane])) return std::nullopt;
    std::vector<cl_uint> active;
    std::copy_if(l.team.begin(), l.team.end(), std::back_inserter(active), takes_part);
    return model(active,
                 static_cast<cl_uint>(std::count_if(l.team.data(), &l.team[l.lane], takes_part)));
  };
}

template <class Operation>
cl_uint combined(const std::vector<cl_uint>& values, std::size_t count, cl_uint start) {
  for (std::size_t i = 0; i < count; ++i) start = Operation()(start, values[i]);
  return start;
}

// How many of the lanes below `end` take part.
cl_uint votes_below(const Item& l, cl_uint end) {
  return static_cast<cl_uint>(std::count_if(l.team.data(), l.team.data() + end, takes_part));
}

cl_uint ballot_word(const Item& l, cl_uint word) {
  cl_uint bits = 0;
  for (cl_uint bit = 0; bit < 32; ++bit) {
    if (takes_part(l.x_of(32 * word + bit).value_or(0))) bits |= 1U << bit;
  }
  return bits;
}

// The first 32 bits of a mask of the lanes from `first` to before `end`.
cl_uint lane_mask(cl_uint first, cl_uint end) {
  const auto below = [](cl_uint lane) { return lane >= 32 ? CL_UINT_MAX : (1U << lane) - 1; };
  return below(end) & ~below(first);
}

Known mirrored(const Item& l) { return l.x_of(l.size() - 1 - l.lane); }
Known across(const Item& l) { return l.x_of(l.lane ^ l.n % 4); }

std::vector<Exchange> shuffles() {
  return {{.id = "barrier",
           .summary = "sub_group_barrier orders a sub-group's stores to local memory",
           .answers = {{"tile[first + size - 1 - lane]", mirrored}},
           .preparation = "local uint tile[128];\n"
                          "  uint first = get_sub_group_id() * get_max_sub_group_size() % 64;\n"
                          "  tile[first + lane] = x;\n"
                          "  sub_group_barrier(CLK_LOCAL_MEM_FENCE);",
           .anchor = "table-synchronization-functions"},
          {.id = "shuffle.general",
           .summary = "sub_group_shuffle and sub_group_shuffle_xor fetch from any lane",
           .answers = {{"sub_group_shuffle(x, size - 1 - lane)", mirrored},
                       {"sub_group_shuffle_xor(x, n % 4)", across}},
           .extension = "cl_khr_subgroup_shuffle",
           .anchor = "table-shuffle-functions"},
          {.id = "shuffle.relative",
           .summary = "sub_group_shuffle_up and sub_group_shuffle_down fetch from a neighbour",
           .answers = {{"sub_group_shuffle_up(x, n % 4)",
                        [](const Item& l) { return l.x_of(l.lane - l.n % 4); }},
                       {"sub_group_shuffle_down(x, n % 4)",
                        [](const Item& l) { return l.x_of(l.lane + l.n % 4); }}},
           .extension = "cl_khr_subgroup_shuffle_relative",
           .anchor = "table-shuffle-relative-functions"},
          {.id = "shuffle.rotate",
           .summary = "sub_group_rotate wraps around the largest sub-group",
           .answers = {{"sub_group_rotate(x, (int)n % 4)",
                        [](const Item& l) {
                          return l.x_of((l.lane + l.n % 4) % std::max(l.full_size, 1U));
                        }}},
           .extension = "cl_khr_subgroup_rotate",
           .anchor = "sub-group-rotate-functions"},
          {.id = "clustered",
           .summary = "a clustered reduction stays within its cluster",
           .answers = {{"sub_group_clustered_reduce_add(x, 4)",
                        [](const Item& l) -> Known {
                          if (l.full_size < 4) return std::nullopt;
                          cl_uint sum = 0;
                          for (cl_uint i = 0; i < 4; ++i)
                            sum += l.x_of(l.lane / 4 * 4 + i).value_or(0);
                          return sum;
                        }}},
           .extension = "cl_khr_subgroup_clustered_reduce",
           .condition = "get_max_sub_group_size() >= 4",
           .anchor = "sub-group-clustered-reduction-functions"}};
}

std::vector<Exchange> ballots() {
  const auto ballot = [](const std::string& id, const std::string& summary,
                         const std::vector<Answer>& answers) {
    Exchange exchange{"ballot." + id, summary, answers, "cl_khr_subgroup_ballot"};
    exchange.anchor = "sub-group-ballot-functions";
    if (id != "bits") exchange.after = {"ballot.bits"};
    return exchange;
  };
  auto bits = ballot("bits", "sub_group_ballot has one bit for each lane",
                     {{"votes.x", [](const Item& l) { return ballot_word(l, 0); }},
                      {"votes.y", [](const Item& l) { return ballot_word(l, 1); }}});
  auto counts =
      ballot("counts", "the bits of a ballot can be counted and picked out",
             {{"sub_group_ballot_bit_count(votes)",
               [](const Item& l) { return votes_below(l, l.size()); }},
              {"sub_group_ballot_inclusive_scan(votes)",
               [](const Item& l) { return votes_below(l, l.lane + 1); }},
              {"sub_group_ballot_exclusive_scan(votes)",
               [](const Item& l) { return votes_below(l, l.lane); }},
              {"sub_group_inverse_ballot(votes) != 0",
               [](const Item& l) { return takes_part(l.team[l.lane]); }},
              {"sub_group_ballot_bit_extract(votes, 0) != 0",
               [](const Item& l) { return takes_part(l.team[0]); }},
              {"sub_group_ballot_find_lsb(votes)", [](const Item& l) {
                 const auto word = ballot_word(l, 0);
                 return word == 0 ? Known() : static_cast<cl_uint>(std::countr_zero(word));
               }}});
  bits.preparation = counts.preparation =
      text::format("uint4 votes = sub_group_ballot({});", taking_part);
  auto divergent = ballot(
      "divergent", "a ballot in divergent code counts only the work-items that take part",
      {{"sub_group_ballot(1).x",
        [](const Item& l) { return takes_part(l.team[l.lane]) ? ballot_word(l, 0) : Known(); }}});
  auto first =
      ballot("broadcast-first", "sub_group_broadcast_first finds the first that takes part",
             {{"sub_group_broadcast_first(x)",
               among_active([](const auto& active, cl_uint) { return active[0]; })}});
  divergent.condition = first.condition = taking_part;
  auto masks = ballot(
      "masks", "the lane masks are right",
      {{"get_sub_group_eq_mask().x", [](const Item& l) { return lane_mask(l.lane, l.lane + 1); }},
       {"get_sub_group_lt_mask().x", [](const Item& l) { return lane_mask(0, l.lane); }},
       {"get_sub_group_le_mask().x", [](const Item& l) { return lane_mask(0, l.lane + 1); }},
       {"get_sub_group_gt_mask().x",
        [](const Item& l) { return lane_mask(l.lane + 1, l.full_size); }},
       {"get_sub_group_ge_mask().x",
        [](const Item& l) { return lane_mask(l.lane, l.full_size); }}});
  // A driver that has left out some of the extension's functions is told so once.
  masks.after = first.after = {counts.id};
  return {bits, counts, masks, divergent, first};
}

std::vector<Exchange> divergent_collectives() {
  using Values = const std::vector<cl_uint>&;
  return {
      {.id = "divergent.vote",
       .summary = "elections and votes in divergent code ask only those that take part",
       .answers = {{"sub_group_elect() != 0",
                    among_active([](Values, cl_uint rank) { return rank == 0; })},
                   {"sub_group_non_uniform_all(in[id] % 3) != 0",
                    among_active([](Values, cl_uint) { return 1; })},
                   {"sub_group_non_uniform_any(x % 2) != 0", among_active([](Values v, cl_uint) {
                      return combined<std::bit_or<>>(v, v.size(), 0) % 2;
                    })},
                   {"sub_group_non_uniform_all_equal(x) != 0",
                    among_active([](Values v, cl_uint) { return v.size() == 1; })}},
       .extension = "cl_khr_subgroup_non_uniform_vote",
       .condition = taking_part,
       .anchor = "table-non-uniform-vote-functions"},
      {.id = "divergent.arithmetic",
       .summary = "reductions and scans in divergent code use only those that take part",
       .answers = {{"sub_group_non_uniform_reduce_add(x)", among_active([](Values v, cl_uint) {
                      return combined<std::plus<>>(v, v.size(), 0);
                    })},
                   {"sub_group_non_uniform_scan_inclusive_xor(x)",
                    among_active([](Values v, cl_uint rank) {
                      return combined<std::bit_xor<>>(v, rank + 1, 0);
                    })},
                   {"sub_group_non_uniform_scan_exclusive_mul(x)",
                    among_active([](Values v, cl_uint rank) {
                      return combined<std::multiplies<>>(v, rank, 1);
                    })},
                   {"sub_group_non_uniform_scan_exclusive_and(x)",
                    among_active([](Values v, cl_uint rank) {
                      return combined<std::bit_and<>>(v, rank, CL_UINT_MAX);
                    })}},
       .extension = "cl_khr_subgroup_non_uniform_arithmetic",
       .condition = taking_part,
       .anchor = "table-non-uniform-math-functions"}};
}

}  // namespace

void add_sub_group_exchanges(Catalog& catalog) {
  auto all = common_exchanges(sub_group_scope());
  for (const auto& more : {shuffles(), ballots(), divergent_collectives()}) {
    all.insert(all.end(), more.begin(), more.end());
  }
  add_exchanges(catalog, sub_group_scope(), all);
}

}  // namespace clprobe::probes
