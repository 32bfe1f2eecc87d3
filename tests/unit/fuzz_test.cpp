#include "catch.hpp"
#include "fuzz/edits.hpp"
#include "fuzz/expressions.hpp"
#include "fuzz/fault_probes.hpp"
#include "fuzz/generator.hpp"
#include "fuzz/interpreter.hpp"
#include "fuzz/printer.hpp"
#include "fuzz/reducer.hpp"
#include "launch/parser.hpp"

namespace clprobe::fuzz {
namespace {

std::string why_undefined(const Program& program) {
  return thrown_by([&] {
    for (const auto& inputs : program.launches) interpret(program, inputs);
  });
}

// Two groups of four, with an output, a local array and a private counter.
struct SmallKernel {
  using Kind = Statement::Kind;
  Expression me = work_item("get_local_id", 0);
  Expression id = work_item("get_global_id", 0);
  Expression counter{.kind = Expression::Kind::variable, .value = 2};
  Statement wait{.kind = Kind::barrier, .words = "CLK_LOCAL_MEM_FENCE"};

  static Expression out(Expression index) {
    return {Expression::Kind::variable, {numeric::u32}, {std::move(index)}, 0};
  }
  static Expression tile(Expression index) {
    return {Expression::Kind::variable, {numeric::u32}, {std::move(index)}, 1};
  }
  static Statement set(Expression place, Expression value) {
    return {Kind::assignment, {std::move(place), std::move(value)}};
  }
  static Program with(Block body) {
    return {{{Variable::Space::output}, {Variable::Space::local}, {}},
            std::move(body),
            1,
            {4, 1, 1},
            {2, 1, 1},
            {Inputs(3)}};
  }
};

TEST_CASE_METHOD(SmallKernel, "the interpreter exchanges values across a barrier") {
  const auto program =
      with({set(tile(me), id), wait, set(out(id), tile(operate("-", {number(3), me})))});
  CHECK(interpret(program, program.launches[0]).at(0).lanes ==
        std::vector<Bits>{3, 2, 1, 0, 7, 6, 5, 4});
}

TEST_CASE_METHOD(SmallKernel, "the interpreter refuses each kind of undefined behaviour") {
  const auto other = tile(operate("-", {number(3), me}));
  const auto as_uint = [](Expression value) {
    return Expression{Expression::Kind::conversion, {numeric::u32}, {std::move(value)}};
  };
  const auto largest = literal({numeric::i32}, numeric::i32.highest());
  const auto real = literal({numeric::f32}, as_bits(4097));
  const Statement global_wait{.kind = Kind::barrier, .words = "CLK_GLOBAL_MEM_FENCE"};
  const std::vector<std::pair<Block, const char*>> cases{
      {{set(tile(me), id), set(out(id), other)}, "race"},
      {{set(tile(me), id), global_wait, set(out(id), other)}, "race"},
      {{set(tile(me), id), wait, set(out(id), other), set(tile(me), me)}, "race"},
      {{set(out(me), id)}, "race"},
      {{{Kind::atomic, {out(number(0)), me}, {}, "atomic_add"},
        {Kind::atomic, {out(number(0)), me}, {}, "atomic_xor"}},
       "race"},
      {{set(out(id), tile(me))}, "before it is written"},
      {{set(tile(id), me)}, "out of bounds"},
      {{{Kind::branch, {me}, {{wait}, {}}}}, "divergent"},
      {{{Kind::branch, {me}, {{{Kind::finish}}, {}}}, wait}, "divergent"},
      {{set(out(id), operate("/", {id, me}))}, "domain"},
      {{set(out(id), as_uint(operate("+", {largest, largest})))}, "domain"},
      {{set(out(id), as_uint(operate("*", {real, real})))}, "not exact"},
      {{{Kind::for_loop, {counter, number(0), number(1), counter}, {{}}}}, "too long"}};
  for (const auto& [body, words] : cases) {
    INFO(source_of(with(body), "k"));
    CHECK(text::contains(why_undefined(with(body)), words));
  }
}

TEST_CASE("every generated kernel is defined, and is a test file") {
  Traits seen;
  for (std::uint64_t index = 0; index < 1500; ++index) {
    const auto program = generate(index % 3, index);
    INFO(index << "\n" << source_of(program, "k"));
    REQUIRE(is_well_formed(program));
    REQUIRE(why_undefined(program).empty());
    if (index % 10 == 0)
      CHECK(launch::parse_kernel_file(test_file_of(program)).tests.size() ==
            program.launches.size());
    seen.merge(traits_of(program));
  }
  for (const auto* trait : {"barrier-in-loop", "barrier-in-branch", "switch", "jump", "call",
                            "struct", "array", "pointer", "float", "vector", "atomic_min", "rotate",
                            "mad24", "upsample", "convert_sat", "fma"}) {
    INFO(trait);
    CHECK(seen.contains(trait));
  }
}

TEST_CASE("a seed and an index fix a kernel") {
  CHECK(test_file_of(generate(5, 9)) == test_file_of(generate(5, 9)));
  CHECK(test_file_of(generate(5, 9)) != test_file_of(generate(6, 9)));
  CHECK(test_file_of(generate(5, 9)) != test_file_of(generate(5 + (std::uint64_t{1} << 32U), 9)));
}

TEST_CASE("the reducer keeps a kernel defined and failing, and leaves a few lines") {
  for (const std::string trigger : {"rotate", "barrier-in-loop", "switch", "atomic_add"}) {
    const auto fails = [&](const Program& program) { return traits_of(program).contains(trigger); };
    const auto still_failing = [&](const std::vector<Program>& candidates) {
      std::vector<std::size_t> positions;
      for (std::size_t i = 0; i < candidates.size(); ++i) {
        REQUIRE(why_undefined(candidates[i]).empty());
        if (fails(candidates[i])) positions.push_back(i);
      }
      return positions;
    };
    for (std::uint64_t index = 0, reduced = 0; reduced < 5; ++index) {
      auto program = generate(1, index);
      if (!fails(program)) continue;
      ++reduced;
      program.launches.resize(1);
      reduce_in_place(program, {still_failing, [] { return true; }, 8});
      INFO(source_of(program, "k"));
      CHECK(fails(program));
      CHECK(is_well_formed(program));
      CHECK(text::lines(source_of(program, "k")).size() <= 12);
    }
  }
}

}  // namespace
}  // namespace clprobe::fuzz
