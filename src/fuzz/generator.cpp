#include "fuzz/generator.hpp"

#include <algorithm>

#include "fuzz/expressions.hpp"

namespace clprobe::fuzz {
namespace {

constexpr std::size_t launches_of_a_kernel = 3;

// What one kernel's statements may use.
struct Constructs {
  bool barriers;
  bool branches;
  bool loops;
  bool selections;
  bool jumps;
  bool arrays;
  bool members;
  bool atomics;
  int depth;  // of expressions
};

Palette palette_for(RandomSource& random, const Policy::Arithmetic& arithmetic) {
  Palette palette{
      .types = {random.percent(policy.variables.unsigned_first_type) ? numeric::u32 : numeric::i32},
      .operations = {"+", "+", "-", "*", "^"}};
  for (auto more = random.between(arithmetic.more_types); more > 0; --more)
    palette.types.push_back(numeric::integer_types.at(random.below(numeric::integer_types.size())));
  if (random.percent(arithmetic.vectors)) palette.width = random.one_of({2, 2, 3, 4, 4, 8, 16});
  if (random.percent(policy.uses.floats))
    palette.floating =
        random.percent(policy.variables.single_precision) ? numeric::f32 : numeric::f64;
  const std::vector operators{"&", "|", "~",  "<<", ">>",  "/",  "%",
                              "!", "<", "==", "&&", "min", "max"};
  const std::vector functions{"abs",     "abs_diff", "upsample", "add_sat", "sub_sat",
                              "mad_sat", "hadd",     "rhadd",    "mul_hi",  "mad_hi",
                              "mul24",   "mad24",    "rotate",   "clz",     "popcount",
                              "min",     "max",      "clamp",    "select",  "bitselect"};
  for (auto more = random.between(arithmetic.more_operators); more > 0; --more)
    palette.operations.push_back(random.one_of(operators));
  for (auto more = random.between(arithmetic.functions); more > 0; --more)
    palette.operations.push_back(random.one_of(functions));
  palette.has_choices = random.percent(arithmetic.choices);
  palette.has_pointers = random.percent(policy.uses.pointers);
  palette.has_calls = random.percent(policy.uses.calls);
  return palette;
}

class Generator {
 public:
  Generator(std::uint64_t seed, std::uint64_t index)
      : random_(seed, index),
        has_{random_.percent(policy.uses.barriers),
             random_.percent(policy.uses.branches),
             random_.percent(policy.uses.loops),
             random_.percent(policy.uses.selections),
             random_.percent(policy.uses.jumps),
             random_.percent(policy.uses.arrays),
             random_.percent(policy.uses.members),
             random_.percent(policy.uses.atomics),
             0},
        arithmetic_(has_.barriers && random_.percent(policy.plain_with_barriers) ? policy.plain
                                                                                 : policy.rich),
        palette_(palette_for(random_, arithmetic_)),
        maker_(random_, palette_, program_.variables),
        uniform_(random_, uniform_palette_, program_.variables) {
    has_.depth = static_cast<int>(random_.between(arithmetic_.depth));
  }

  Program generate() {
    choose_range();
    add_ids();
    std::vector<Expression> results;
    for (auto count = random_.between(arithmetic_.results); count > 0; --count)
      results.push_back(add_result());
    if (has_.arrays)
      maker_.readable.push_back(
          declare({private_space(), some_shape(), random_.between(policy.variables.array_length)}));
    if (has_.barriers)
      tile_ = declare({random_.percent(policy.exchange.local_memory) ? Space::local : Space::output,
                       results.front().shape});
    if (has_.atomics)
      total_ = declare(
          {Space::output,
           {random_.percent(policy.variables.unsigned_total) ? numeric::u32 : numeric::i32}});
    atomic_ = atomic_function(has_.atomics ? program_.variables[total_].shape.type : numeric::u32);

    budget_ = static_cast<int>(random_.between(
        has_.barriers ? policy.statements.in_kernel_with_barriers : policy.statements.in_kernel));
    auto& body = program_.body;
    while (budget_ > 0) add_statement(body, {.may_wait = has_.barriers, .may_return = has_.jumps});
    // No barrier follows, so work-items may now return by themselves.
    if (has_.barriers && random_.percent(policy.statements.divergent_tail))
      add_statement(body, {.may_return = has_.jumps, .nesting = 1});
    for (const auto& result : results)
      body.push_back(assignment(element(declare({Space::output, result.shape}), id_), result));
    for (std::size_t i = 0; i < launches_of_a_kernel; ++i) program_.launches.push_back(inputs());
    return std::move(program_);
  }

 private:
  using Space = Variable::Space;
  using Kind = Statement::Kind;

  // Where a statement stands.
  struct Context {
    bool may_wait = false;  // all work-items of a group get here together, and must stay together
    bool may_exit = false;
    bool may_continue = false;
    bool may_return = false;
    int nesting = 0;
    int loops = 0;
  };

  std::size_t declare(Variable variable) {
    program_.variables.push_back(std::move(variable));
    return program_.variables.size() - 1;
  }
  Expression element(std::size_t array, Expression index) const {
    return {Expression::Kind::variable, program_.variables[array].shape, {std::move(index)}, array};
  }
  static Statement assignment(Expression place, Expression value) {
    return {Kind::assignment, {std::move(place), std::move(value)}};
  }
  Space private_space() {
    return has_.members && random_.percent(policy.variables.member) ? Space::member : Space::own;
  }

  Shape some_shape() {
    const auto type = palette_.floating && random_.percent(policy.variables.floating)
                          ? *palette_.floating
                          : random_.one_of(palette_.types);
    return {type, random_.percent(policy.variables.vector) ? palette_.width : 1};
  }

  const char* atomic_function(const Type& type) {
    if (!type.is_signed() && random_.percent(policy.statements.adding_atomic))
      return random_.one_of({"atomic_add", "atomic_sub"});
    return random_.one_of({"atomic_min", "atomic_max", "atomic_or", "atomic_xor", "atomic_and"});
  }

  void choose_range() {
    program_.dimensions = random_.percent(policy.range.one_dimension)
                              ? 1
                              : random_.between(policy.range.more_dimensions);
    for (std::size_t i = 0; i < program_.dimensions; ++i) {
      program_.group.at(i) = program_.dimensions > 1 ? random_.between(policy.range.side_of_group)
                             : has_.barriers ? random_.one_of({2, 3, 4, 4, 5, 8, 8, 12, 16, 32, 64})
                                             : random_.one_of({4, 8, 16});
      program_.groups.at(i) = random_.between(policy.range.groups);
    }
  }

  Expression named_value(const char* name, Expression value) {
    auto place = maker_.variable(declare({.name = name}));
    program_.body.push_back(assignment(place, std::move(value)));
    return place;
  }

  Expression linear(const char* id, const char* size) const {
    auto sum = work_item(id, program_.dimensions - 1);
    for (auto i = program_.dimensions - 1; i-- > 0;)
      sum = operate("+", {operate("*", {sum, work_item(size, i)}), work_item(id, i)});
    return sum;
  }

  void add_ids() {
    auto size = work_item("get_local_size", 0);
    for (std::size_t i = 1; i < program_.dimensions; ++i)
      size = operate("*", {size, work_item("get_local_size", i)});
    size_ = random_.percent(policy.variables.named_size) ? named_value("size", size) : size;
    me_ = named_value("me", linear("get_local_id", "get_local_size"));
    const auto group = linear("get_group_id", "get_num_groups");
    id_ = named_value("id", program_.dimensions == 1
                                ? work_item("get_global_id", 0)
                                : operate("+", {operate("*", {group, size_}), me_}));
    const auto n = maker_.variable(declare({Space::argument}));
    uniform_.values = {n, n, maker_.variable(declare({Space::argument})), group};
    const auto dimension = random_.below(program_.dimensions);
    maker_.values = {me_, me_, id_, n,
                     work_item(random_.one_of({"get_global_id", "get_global_size", "get_num_groups",
                                               "get_local_size"}),
                               dimension)};
  }

  Expression add_result() {
    const auto shape = some_shape();
    const auto number = declare({private_space(), shape});
    maker_.readable.push_back(number);
    auto result = maker_.variable(number);
    program_.body.push_back(assignment(result, element(declare({Space::input, shape}), id_)));
    return result;
  }

  Inputs inputs() {
    Inputs all(program_.variables.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto& variable = program_.variables[i];
      if (variable.space == Space::argument)
        all[i] = {random_.between(policy.variables.argument_value)};
      while (variable.space == Space::input &&
             all[i].size() < program_.items() * variable.shape.width)
        all[i].push_back(telling_value(random_, variable.shape.type));
    }
    return all;
  }

  Statement some_assignment() {
    auto place = maker_.place();
    auto value = maker_.of(place.shape, has_.depth);
    // Keeping the old value lets an earlier mistake show in the output.
    if (!place.shape.type.is_float() && random_.percent(policy.statements.keeps_old_value))
      value = operate(place.shape.type == numeric::u32 ? "+" : "^", {place, std::move(value)});
    return assignment(std::move(place), std::move(value));
  }

  // Each work-item of a group gets another place.
  Expression permuted() {
    switch (random_.below(3)) {
      case 0:
        return operate("-", {operate("-", {size_, number(1)}), me_});
      case 1:
        return operate("%", {operate("+", {me_, random_.percent(policy.exchange.shifts_by_one)
                                                    ? number(1)
                                                    : random_.one_of(uniform_.values)}),
                             size_});
      default:
        return me_;
    }
  }

  bool is_tile_local() const { return program_.variables[tile_].space == Space::local; }
  Expression tile_at(Expression index) const {
    return element(tile_, is_tile_local()
                              ? std::move(index)
                              : operate("+", {operate("-", {id_, me_}), std::move(index)}));
  }
  void add_barrier(Block& block) {
    block.push_back({.kind = Kind::barrier,
                     .words = is_tile_local() ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"});
    may_have_read_ = false;
  }

  // The tile is stored to only between two barriers, and read only right after the second.
  void add_exchange(Block& block) {
    if (may_have_read_) add_barrier(block);
    const auto shape = program_.variables[tile_].shape;
    const auto source = maker_.readable.front();
    block.push_back(
        {Kind::assignment,
         {tile_at(random_.percent(policy.exchange.stores_to_own_place) ? me_ : permuted()),
          random_.percent(policy.exchange.stores_variable) ? maker_.variable(source)
                                                           : maker_.of(shape, 1)}});
    if (random_.percent(policy.exchange.assignment_before_barrier))
      block.push_back(some_assignment());
    add_barrier(block);
    if (has_.atomics && shape.width == 1 && shape.type.bits == 32 && !shape.type.is_float()) {
      block.push_back({Kind::atomic,
                       {tile_at(maker_.below(size_, 0)), maker_.of(shape, 1)},
                       {},
                       atomic_function(shape.type)});
      add_barrier(block);
    }
    auto taken = tile_at(random_.percent(policy.exchange.reads_permuted) ? permuted()
                                                                         : maker_.below(size_, 0));
    if (!shape.type.is_float() && random_.percent(policy.exchange.keeps_old_value))
      taken = operate(shape.type == numeric::u32 ? "+" : "^",
                      {maker_.variable(source), std::move(taken)});
    block.push_back(assignment(maker_.variable(source), std::move(taken)));
    may_have_read_ = has_read_anywhere_ = true;
    if (random_.percent(policy.exchange.closing_barrier)) add_barrier(block);
  }

  Block some_block(Context context) {
    ++context.nesting;
    // A loop's last turn, or another case, may have read the tile.
    may_have_read_ |= context.may_wait && (context.loops > 0 || context.may_exit);
    const bool had_read = may_have_read_;
    Block block;
    for (auto count = random_.between(policy.statements.in_block);
         count > 0 && (block.empty() || budget_ > 0); --count)
      add_statement(block, context);
    may_have_read_ |= had_read;
    return block;
  }

  // Work-items part here, so nobody may wait, or leave what others wait in.
  static Context divergent(Context context) {
    return context.may_wait ? Context{.nesting = context.nesting, .loops = context.loops} : context;
  }

  Statement some_loop(Context context, Block& before) {
    const bool is_uniform = context.may_wait && random_.percent(policy.loops.uniform);
    if (!is_uniform) context = divergent(context);
    auto& maker = is_uniform ? uniform_ : maker_;
    const auto counter = maker.variable(declare({.name = "i"}));
    const auto bound = random_.percent(policy.loops.constant_bound)
                           ? number(random_.between(policy.loops.constant))
                       : random_.percent(policy.loops.argument_bound) ? uniform_.values.front()
                                                                      : maker.below(number(4), 0);
    enum : std::uint8_t { do_while, doubling, halving };
    const auto& odds = policy.loops;
    const auto style = random_.share(odds.total, {odds.do_while, odds.doubling, odds.halving});
    Statement loop{
        Kind::for_loop,
        {counter, number(0), operate("<", {counter, bound}), operate("+", {counter, number(1)})}};
    if (style == do_while) {
      before.push_back(assignment(counter, number(0)));
      loop = {Kind::do_loop, {counter, bound}};
    } else if (style == doubling) {
      loop.expressions = {counter, number(1), operate("<", {counter, size_}),
                          operate("*", {counter, number(2)})};
    } else if (style == halving) {
      loop.expressions = {counter, operate("/", {size_, number(2)}),
                          operate(">", {counter, number(0)}), operate("/", {counter, number(2)})};
    }
    context.may_exit = context.may_continue = has_.jumps;
    ++context.loops;
    maker_.values.push_back(counter);
    if (is_uniform) uniform_.values.push_back(counter);
    loop.blocks = {some_block(context)};
    if (is_uniform) uniform_.values.pop_back();
    maker_.values.pop_back();
    return loop;
  }

  Statement some_branch(Context context, bool is_selection) {
    const bool is_uniform = random_.percent(
        context.may_wait ? policy.branches.uniform_among_barriers : policy.branches.uniform);
    if (!is_uniform) context = divergent(context);
    auto& maker = is_uniform ? uniform_ : maker_;
    if (is_selection) {
      Statement selection{Kind::selection, {maker.below(number(4), 0)}};
      context.may_exit = true;
      for (auto count = random_.between(policy.branches.cases); count > 0; --count) {
        selection.blocks.push_back(some_block(context));
        if (random_.percent(policy.branches.break_after_case) && count > 1)
          selection.blocks.back().push_back({Kind::exit_block});
      }
      return selection;
    }
    Statement branch{Kind::branch,
                     {maker.condition(is_uniform ? 0 : has_.depth - 1)},
                     {some_block(context), {}}};
    std::vector<Kind> jumps;
    if (context.may_exit) jumps.push_back(Kind::exit_block);
    if (context.may_continue) jumps.push_back(Kind::next_turn);
    if (context.may_return) jumps.push_back(Kind::finish);
    if (has_.jumps && !jumps.empty() &&
        random_.percent(context.loops > 0 ? policy.branches.jump_in_loop : policy.branches.jump))
      branch.blocks[0].push_back({random_.one_of(jumps)});
    if (random_.percent(policy.branches.otherwise)) branch.blocks[1] = some_block(context);
    return branch;
  }

  void add_statement(Block& block, Context context) {
    constexpr int deepest = 3;
    constexpr int most_loops = 2;
    const auto& odds = policy.statements;
    --budget_;
    if (context.may_wait &&
        random_.percent(context.nesting == 0 ? odds.outer_wait : odds.inner_wait))
      return random_.percent(odds.exchange) ? add_exchange(block) : add_barrier(block);
    enum : std::uint8_t { a_branch, a_loop, a_selection, a_call, a_simple_one };
    const auto total = has_.barriers ? odds.total_with_barriers : odds.total;
    const auto kind =
        context.nesting < deepest
            ? random_.share(total, {odds.branch, odds.loop, odds.selection, odds.call})
            : std::size_t{a_simple_one};
    if (kind == a_branch && has_.branches) {
      block.push_back(some_branch(context, false));
    } else if (kind == a_loop && has_.loops && context.loops < most_loops) {
      auto loop = some_loop(context, block);
      block.push_back(std::move(loop));
    } else if (kind == a_selection && has_.selections) {
      block.push_back(some_branch(context, true));
    } else if (kind == a_call && palette_.has_calls) {
      context.may_exit = context.may_continue = false;
      context.may_return = has_.jumps;
      block.push_back({Kind::call, {}, {some_block(context)}});
    } else if (has_.atomics && random_.percent(odds.atomic)) {
      block.push_back({Kind::atomic,
                       {element(total_, maker_.below(size_, 0)),
                        maker_.of(program_.variables[total_].shape, 1)},
                       {},
                       atomic_});
    } else {
      block.push_back(some_assignment());
    }
    // Any way out of a statement with blocks may follow a read.
    may_have_read_ |= has_read_anywhere_ && !block.back().blocks.empty();
  }

  RandomSource random_;
  Constructs has_;
  const Policy::Arithmetic& arithmetic_;
  Palette palette_;
  Palette uniform_palette_{.types = {numeric::u32}, .operations = {"+"}};
  Program program_;
  ExpressionMaker maker_;
  ExpressionMaker uniform_;  // its values are the same throughout a group
  Expression me_;
  Expression id_;
  Expression size_;
  std::size_t tile_ = 0;
  std::size_t total_ = 0;
  const char* atomic_ = "";
  bool may_have_read_ = false;  // the tile, since the last barrier
  bool has_read_anywhere_ = false;
  int budget_ = 0;  // of statements
};

}  // namespace

Program generate(std::uint64_t seed, std::uint64_t index) {
  return Generator(seed, index).generate();
}

}  // namespace clprobe::fuzz
