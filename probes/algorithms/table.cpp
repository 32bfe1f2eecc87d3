// The algorithms, and the ways in which people write them.
#include "kernels/algorithms.hpp"
#include "models.hpp"

namespace clprobe::probes::algorithms {
namespace {

namespace bodies = kernels::algorithms;

Option advised(Option option, std::string advice) {
  option.advice = std::move(advice);
  return option;
}

struct Axes {
  Axis index{advised({"uint", "uint indices"}, "Use uint for the indices."),
             {"int", "int indices", {{"INDEX", "int"}}},
             {"size_t", "size_t indices", {{"INDEX", "size_t"}}}};
  Axis bound{{"function", "a bound from get_local_size"},
             advised({"argument", "a bound from an argument", {{"BOUND", "n"}}},
                     "Pass the bound as an argument of the kernel."),
             {"constant", "a constant bound", {{"BOUND", "WIDTH"}}}};
  Axis stride{advised({"halving", "a stride that halves"},
                      "Halve the stride in each turn, instead of doubling it."),
              {"doubling", "a stride that doubles"}};
  Axis barrier{advised({"after", "the barrier at the loop's end"},
                       "Move the barrier to the end of the loop's body."),
               {"before", "the barrier at the loop's start"}};
  Option one_stores{"one", "a store by work-item 0 alone"};
  Option all_store{"all", "a store by every work-item"};
  Option local = advised({"local", "a local array"}, "Use a local array that the kernel declares.");
  Option passed{"passed", "a local argument"};
  Option global{"global",
                "global scratch memory",
                {{"SPACE", "global"}, {"BARRIER", "barrier(CLK_GLOBAL_MEM_FENCE)"}}};
  Axis memory{local, global};
  Option floats{"float", "float values", {{"VALUE", "float"}}};
  Axis value{{"integer", "int values"}, floats};
  Axis call{
      advised({"inline", "all code in the kernel"}, "Put the helper's code in the kernel itself."),
      {"helper", "the work in a helper function"}};
  Axis repetition{{"once", "no loop around the barrier"},
                  {"repeated", "a loop around the barrier"}};
};

std::vector<Algorithm> sums_and_sorts(const Axes& a) {
  return {
      {.name = "reduce",
       .words = "a tree sum",
       .body = bodies::reduce,
       .axes = {a.bound,
                a.stride,
                a.barrier,
                {a.one_stores, a.all_store},
                a.index,
                a.memory,
                a.value,
                a.call},
       .model = models::sum,
       .samples = 7,
       .known_trouble = {"doubling", "doubling-before"}},
      {.name = "maximum",
       .words = "a maximum by a loop and a tree",
       .body = bodies::maximum,
       .axes = {a.bound, a.stride, a.index, {a.local, a.passed}, a.value},
       .model = models::maximum,
       .samples = 3,
       .known_trouble = {"doubling"},
       .inputs_per_item = 2,
       .modulus = 1009},
      {.name = "scan",
       .words = "a prefix sum",
       .body = bodies::scan,
       .axes = {a.bound, a.stride, a.barrier, a.index, a.memory, a.value, a.call},
       .model = models::inclusive_sums,
       .samples = 4},
      {.name = "tree-scan",
       .words = "a prefix sum by two sweeps",
       .body = bodies::tree_scan,
       .axes = {a.bound, {a.all_store, a.one_stores}, a.index, {a.local, a.passed}},
       .model = models::exclusive_sums,
       .samples = 3},
      {.name = "bitonic-sort",
       .words = "a bitonic sort",
       .body = bodies::bitonic_sort,
       .axes = {a.bound, a.barrier, {a.all_store, a.one_stores}, a.index, a.memory, a.value},
       .model = models::sorted,
       .samples = 3},
      {.name = "odd-even-sort",
       .words = "an odd-even sort",
       .body = bodies::odd_even_sort,
       .axes = {a.bound, a.barrier, a.index, a.memory},
       .model = models::sorted,
       .samples = 3},
      {.name = "histogram",
       .words = "a histogram",
       .body = bodies::histogram,
       .axes = {a.bound, {a.all_store, a.one_stores}, a.index, a.memory},
       .model = models::histogram,
       .samples = 3,
       .inputs_per_item = 2,
       .needs = {needs::opencl_c(1, 1)}},
      {.name = "compact",
       .words = "a compaction",
       .body = bodies::compact,
       .axes = {a.bound, a.index, a.memory, a.value, a.call},
       .model = models::compacted,
       .samples = 3,
       .is_in_place = true},
  };
}

std::vector<Algorithm> moves_and_tiles(const Axes& a) {
  const Axis order{{"reversed", "a reversal", {{"OTHER", "BOUND - 1 - me"}}},
                   {"rotated", "a rotation", {{"OTHER", "(me + 1) % BOUND"}}},
                   {"swapped", "a swap of neighbours", {{"OTHER", "me ^ 1"}}}};
  const Axis direction{{"gather", "a load from another work-item's place"},
                       {"scatter", "a store to another work-item's place"}};
  return {
      {.name = "permute",
       .words = "a permutation of a tile",
       .body = bodies::permute,
       .axes = {direction, order, a.bound, a.index, a.memory, a.repetition},
       .model = models::permuted,
       .samples = 4},
      {.name = "in-place",
       .words = "a permutation in place",
       .body = bodies::in_place,
       .axes = {direction, order, a.bound, a.index, a.repetition},
       .model = models::permuted,
       .samples = 4,
       .known_trouble = {"scatter-rotated"},
       .is_in_place = true},
      {.name = "transpose",
       .words = "a tiled transpose",
       .body = bodies::transpose,
       .axes = {a.bound, a.index, {a.local, a.passed}, a.call},
       .model = models::transposed,
       .samples = 3,
       .is_square = true},
      {.name = "matrix-product",
       .words = "a tiled matrix product",
       .body = bodies::matrix_product,
       .axes = {a.bound, a.barrier, a.index, a.value, a.call},
       .model = models::squared,
       .samples = 3,
       .is_square = true},
      {.name = "stencil",
       .words = "a stencil with a halo",
       .body = bodies::stencil,
       .axes = {a.bound,
                {advised({"edge-halo", "a halo loaded by the outer work-items"},
                         "Have the outer work-items load the halo, without a loop."),
                 {"looped-halo", "a halo loaded in a loop"}},
                a.index,
                a.value,
                a.repetition},
       .model = models::smoothed,
       .samples = 3,
       .modulus = 7},
      {.name = "substitute",
       .words = "a forward substitution",
       .body = bodies::substitute,
       .axes = {a.bound, a.barrier, a.index, a.memory, a.value},
       .model = models::substituted,
       .samples = 3},
  };
}

std::vector<Algorithm> arithmetic(const Axes& a) {
  return {
      {.name = "butterfly",
       .words = "an FFT butterfly on both sides of a barrier",
       .body = bodies::butterfly,
       .axes = {{{"plus-minus", "t + c * b and t - c * b"},
                 advised(
                     {"product", "the product c * b computed once"},
                     "Compute the product once, into a variable, and then add and subtract that."),
                 {"fma", "fma"}},
                {a.floats, {"double", "double values", {{"VALUE", "double"}}, {needs::fp64()}}},
                {{"kept", "values that stay with their work-item"},
                 {"exchanged", "values that change places"}},
                {{"own-factor", "a factor for each work-item"},
                 {"shared-factor", "one factor for all"}},
                a.repetition,
                a.call},
       .model = models::butterflies,
       .samples = 3,
       .inputs_per_item = 2,
       .modulus = 7},
      {.name = "hash",
       .words = "a hash of many rounds",
       .body = bodies::hash,
       .axes = {{advised({"operators", "shifts and masks"},
                         "Use shifts and masks instead of rotate and bitselect."),
                 {"built-ins", "rotate and bitselect"}},
                a.bound,
                a.index,
                {{"word", "32-bit words"},
                 {"ulong", "64-bit words", {{"VALUE", "ulong"}}, {needs::int64()}}}},
       .model = models::hashes,
       .samples = 3,
       .modulus = 0},
      {.name = "carry",
       .words = "a product of big numbers",
       .body = bodies::carry,
       .axes = {{{"mul-hi", "mul_hi"},
                 advised({"wide", "a ulong product", {}, {needs::int64()}},
                         "Multiply in ulong instead."),
                 {"mad-hi", "mad_hi"}},
                {a.bound[2], a.bound[1]},
                a.index},
       .model = models::products,
       .samples = 3,
       .inputs_per_item = 4,
       .modulus = 0},
      {.name = "bounds",
       .words = "a check of the range's end",
       .body = bodies::bounds,
       .axes = {{advised({"below", "if (i < count)"},
                         "Write each such check as a plain comparison: i < n."),
                 {"return", "an early return"},
                 {"difference", "a difference compared with 0"},
                 {"twice", "two comparisons"},
                 {"mirrored", "an index counted from the end"},
                 {"strided", "a strided loop"}},
                {advised({"global-id", "get_global_id"}, "Take the index from get_global_id."),
                 {"from-group", "an index from the group's id"}},
                a.index},
       .model = models::bounded,
       .samples = 6,
       .is_in_place = true},
  };
}

// No input is negative, and n is the width of a group.
std::vector<Algorithm> untaken_paths(const Axes& a) {
  const Option on_argument{"on-argument", "a condition on an argument", {{"CONDITION", "n == 0"}}};
  const Option on_data{"on-data", "a condition on the data", {{"CONDITION", "in[ID] < 0"}}};
  const Option on_id{"on-id", "a condition on the work-item's id", {{"CONDITION", "me >= n"}}};
  const Option first{"first", "the check before the barriers"};
  const Option inside{"inside", "the check between two barriers"};
  const auto has_printf = needs::opencl_c(1, 2);
  return {
      {.name = "guard",
       .words = "a guard that never fires, beside barriers",
       .body = bodies::guard,
       .axes = {{{"return", "an early return", {{"ACTION", "return;"}}},
                 advised({"flag", "an error flag and no return", {{"ACTION", "out[0] = -1;"}}},
                         "Have the guard do no more than set an error flag."),
                 {"report", "an error flag and a return", {{"ACTION", "{ out[0] = -1; return; }"}}},
                 {"print", "printf", {{"ACTION", R"({ printf("bad\n"); return; })"}}, {has_printf}},
                 {"barrier", "a barrier that nobody reaches", {{"ACTION", "BARRIER;"}}}},
                {first, inside, {"last", "the check after the barriers"}},
                {on_data, on_argument, on_id},
                a.repetition,
                a.call},
       .model = models::guarded,
       .samples = 7,
       .known_trouble = {"barrier-last"}},
      {.name = "uneven-loop",
       .words = "a loop with a barrier that nobody reaches",
       .body = bodies::uneven_loop,
       .axes = {{{"uneven", "a loop whose length differs"},
                 advised({"even", "a loop of one length for all, with an if inside"},
                         "Give the loop one length for all work-items, with an if inside.")},
                {on_argument, on_data},
                a.barrier,
                {{"in-memory", "a sum in global memory"}, {"private", "a private sum"}},
                {{"id-length", "a length from the work-item's id", {{"LAST", "me"}}},
                 {"data-length", "a length from the data", {{"LAST", "in[ID]"}}}}},
       .model = models::counted,
       .samples = 2,
       .modulus = 29,
       .is_in_place = true},
      {.name = "halt",
       .words = "an assertion that never fires, before a barrier",
       .body = bodies::halt,
       .axes = {{{"endless", "an endless loop after the failure"},
                 advised({"carry-on", "an assertion that only reports"},
                         "Have the assertion only report, without the endless loop.")},
                {{"printing", "a message", {}, {has_printf}}, {"silent", "no message"}},
                {{"first-item", "a check by work-item 0"}, {"each", "a check by every work-item"}},
                {first, inside},
                {{"narrow", "groups of 4"}, {"broad", "groups of 32"}}},
       .model = models::reversed,
       .samples = 1},
  };
}

}  // namespace

const std::vector<Algorithm>& all_algorithms() {
  static const auto all = [] {
    std::vector<Algorithm> joined;
    for (const auto part : {sums_and_sorts, moves_and_tiles, arithmetic, untaken_paths}) {
      for (auto& algorithm : part({})) joined.push_back(std::move(algorithm));
    }
    return joined;
  }();
  return all;
}

}  // namespace clprobe::probes::algorithms
