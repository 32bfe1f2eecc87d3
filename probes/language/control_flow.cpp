// Branches and loops in which neighbouring work-items part ways, and loops that run for long.
#include <array>
#include <bit>

#include "language.hpp"

namespace clprobe::probes::language {
namespace {

constexpr std::size_t flow_items = 32;
constexpr auto base_language = "the-opencl-c-programming-language";

// What each section of flow.cl computes, worked out in another way.
cl_uint branches(cl_uint x) {
  if (x % 2 == 0) return x > 20 ? x / 2 : 0;
  return x % 4 == 3 ? x * 3 : x + 100;
}
cl_uint fall_through(cl_uint x) {
  return std::array<cl_uint, 8>{11, 10, 1100, 1100, 1100, 1000, 0, 1100}.at(x % 8);
}
cl_uint small_prime(cl_uint x) {
  return x < 8 ? std::array<cl_uint, 8>{2, 3, 5, 7, 11, 13, 17, 19}.at(x) : 0;
}
cl_uint switch_in_loop(cl_uint x) { return (x + 1) / 3 * 101 + x / 3; }
cl_uint sum_of_squares(cl_uint x) { return x * (x + 1) * (2 * x + 1) / 6; }
cl_uint binary_digits(cl_uint x) { return static_cast<cl_uint>(std::bit_width(x | 1U)); }
cl_uint sum_of_remainders(cl_uint x) { return x / 4 * 6 + x % 4 * (x % 4 - 1) / 2; }
cl_uint halvings_and_decrements(cl_uint x) {
  return binary_digits(x + 1) - 1 + 100 * static_cast<cl_uint>(std::popcount(x + 1) - 1);
}
cl_uint fibonacci(cl_uint x) {
  std::vector<cl_uint> numbers{0, 1};
  while (numbers.size() <= x) numbers.push_back(numbers.back() + numbers[numbers.size() - 2]);
  return numbers[x];
}
cl_uint sum_around_the_wrap(cl_uint x) { return (250 + 255) * 3 + x * (x - 1) / 2; }
cl_uint row_and_column(cl_uint x) { return x < 30 ? x / 5 * 10 + x % 5 : 99; }
cl_uint least_divisor(cl_uint x) {
  cl_uint divisor = x < 2 ? 1 : 2;
  while (x % divisor != 0) ++divisor;
  return divisor;
}
cl_uint trail_of_calls(cl_uint x) {
  return std::array<cl_uint, 8>{13, 123, 13, 124, 134, 1234, 134, 124}.at(x % 8);
}

struct Flow {
  const char* name;
  const char* summary;
  const char* advice;
  cl_uint (*reference)(cl_uint);
  const char* trigger = "";
};

constexpr auto with_ifs = "Replace the switch with a chain of ifs.";
constexpr auto one_exit = "Give the loop one exit and one way back, and steer it with a flag.";
constexpr auto fixed_count = "Give all work-items one trip count, and guard the body with an if.";

constexpr std::array flows{
    Flow{"branches", "work-items take their own branches", "Use select().", branches},
    Flow{"switch.fall-through", "cases fall through, even from a default in the middle", with_ifs,
         fall_through, "switch("},
    Flow{"switch.table", "a switch that amounts to a table gives its entries", with_ifs,
         small_prime, "switch("},
    Flow{"switch.in-loop", "break leaves a switch, and continue its loop's turn", with_ifs,
         switch_in_loop, "switch("},
    Flow{"loop.uneven", "each work-item has its own trip count", fixed_count, sum_of_squares},
    Flow{"loop.do-while", "a do loop runs at least once", fixed_count, binary_digits},
    Flow{"loop.break-continue", "break and continue act on the inner loop", one_exit,
         sum_of_remainders},
    Flow{"loop.two-back-edges", "a loop can be repeated from two places", one_exit,
         halvings_and_decrements},
    Flow{"loop.swapped-variables", "variables that trade values in a loop keep them apart",
         "Declare the variables volatile.", fibonacci},
    Flow{"loop.narrow-counter", "a uchar counter wraps around", "Count with an int, and mask it.",
         sum_around_the_wrap},
    Flow{"goto", "goto leaves two loops at once", one_exit, row_and_column, "goto"},
    Flow{"early-return", "some work-items can return early", "Return only at the end.",
         least_divisor},
    Flow{"short-circuit", "&& and || skip their right side", "Write nested ifs.", trail_of_calls},
};

void diverge(Fixture& test, const Flow& row) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(flow_items);
  test.run(kernel, {.global = flow_items, .local = group_size(test, kernel)},
           {test.buffer(ramp<cl_uint>(flow_items)), out, test.choice()});
  test.expect_equal(test.read(out), tabulate<cl_uint>(flow_items, row.reference),
                    [](std::size_t x) { return text::format("the result for x = {}", x); });
}

void loop_for_long(Fixture& test, cl_uint outer, cl_uint inner) {
  const cl_uint steps = outer * inner;
  cl_uint goal = 1;
  for (cl_uint i = 0; i < steps; ++i) goal = goal * 1664525 + 1013904223;
  const auto out = test.output<cl_uint>(1);
  test.run(test.kernel(), {.global = 1, .local = 1}, {out, goal, outer, inner});
  test.expect_all(test.read(out), steps,
                  outer == 1 ? "iterations of a long loop"
                             : text::format("iterations of {} loops of {}", outer, inner));
}

void add_long_loop(Catalog& catalog, const std::string& name, const char* summary, cl_uint outer,
                   cl_uint inner, bool deep = false) {
  catalog.add({.id = "language.long-loop." + name,
               .summary = summary,
               .subject = text::format("loops that turn {} times in one work-item", outer * inner),
               .spec = spec::c(base_language),
               .advice = "Split the work over more work-items or launches, so that each does fewer "
                         "iterations in all.",
               .after = {"language.loop.uneven"},
               .kernel = {basic_source(), "count_steps"},
               .deep = deep},
              [=](Fixture& test) { loop_for_long(test, outer, inner); });
}

}  // namespace

void add_control_flow(Catalog& catalog) {
  for (const auto& row : flows) {
    catalog.add({.id = std::string("language.") + row.name,
                 .summary = row.summary,
                 .spec = spec::c(base_language),
                 .advice = row.advice,
                 .kernel = {basic_source(), "flow", {row.name}},
                 .trigger = row.trigger},
                [&row](Fixture& test) { diverge(test, row); });
  }
  add_long_loop(catalog, "single", "a loop of 100,000 iterations runs them all", 1, 100000);
  add_long_loop(catalog, "nested", "short loops run to the end however many came before", 260, 260);
  add_long_loop(catalog, "millions", "a loop of two million iterations runs them all", 1, 2000000,
                true);
}

}  // namespace clprobe::probes::language
