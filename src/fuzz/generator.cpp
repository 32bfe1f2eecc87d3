#include "fuzz/generator.hpp"

#include <algorithm>

#include "fuzz/expressions.hpp"

namespace clprobe::fuzz {
namespace {

constexpr std::size_t launches_of_a_kernel = 3;

// What one kernel's statements may use. Each kernel leaves out some, so that no common fault masks
// the others.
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

Palette palette_for(Dice& dice, bool is_plain) {
  Palette palette{.types = {dice.percent(50) ? numeric::u32 : numeric::i32},
                  .operations = {"+", "+", "-", "*", "^"}};
  for (auto more = is_plain ? 0 : dice.below(4); more > 0; --more)
    palette.types.push_back(numeric::integer_types.at(dice.below(numeric::integer_types.size())));
  if (dice.percent(is_plain ? 10 : 45)) palette.width = dice.one_of({2, 2, 3, 4, 4, 8, 16});
  if (dice.percent(15)) palette.floating = dice.percent(70) ? numeric::f32 : numeric::f64;
  const std::vector operators{"&", "|", "~",  "<<", ">>",  "/",  "%",
                              "!", "<", "==", "&&", "min", "max"};
  const std::vector functions{"abs",     "abs_diff", "upsample", "add_sat", "sub_sat",
                              "mad_sat", "hadd",     "rhadd",    "mul_hi",  "mad_hi",
                              "mul24",   "mad24",    "rotate",   "clz",     "popcount",
                              "min",     "max",      "clamp",    "select",  "bitselect"};
  for (auto more = dice.below(is_plain ? 3 : 10); more > 0; --more)
    palette.operations.push_back(dice.one_of(operators));
  for (auto more = is_plain ? 0 : dice.below(7); more > 0; --more)
    palette.operations.push_back(dice.one_of(functions));
  palette.has_choices = dice.percent(is_plain ? 15 : 60);
  palette.has_pointers = dice.percent(20);
  palette.has_calls = dice.percent(25);
  return palette;
}

class Generator {
 public:
  Generator(std::uint64_t seed, std::uint64_t index)
      : dice_(seed, index),
        has_{dice_.percent(45), dice_.percent(80), dice_.percent(65),
             dice_.percent(20), dice_.percent(45), dice_.percent(25),
             dice_.percent(15), dice_.percent(12), 0},
        is_plain_(has_.barriers && dice_.percent(80)),
        palette_(palette_for(dice_, is_plain_)),
        maker_(dice_, palette_, program_.variables),
        uniform_(dice_, uniform_palette_, program_.variables) {
    has_.depth = is_plain_ ? 1 : 2 + static_cast<int>(dice_.below(3));
  }

  Program generate() {
    choose_range();
    add_ids();
    std::vector<Expression> results;
    for (auto count = 1 + dice_.below(is_plain_ ? 2 : 4); count > 0; --count)
      results.push_back(add_result());
    if (has_.arrays)
      maker_.readable.push_back(declare({private_space(), some_shape(), 2 + dice_.below(4)}));
    if (has_.barriers)
      tile_ = declare({dice_.percent(80) ? Space::local : Space::output, results.front().shape});
    if (has_.atomics)
      total_ = declare({Space::output, {dice_.percent(70) ? numeric::u32 : numeric::i32}});
    atomic_ = atomic_function(has_.atomics ? program_.variables[total_].shape.type : numeric::u32);

    budget_ = 4 + static_cast<int>(dice_.below(has_.barriers ? 12 : 14));
    auto& body = program_.body;
    while (budget_ > 0) add_statement(body, {.may_wait = has_.barriers, .may_return = has_.jumps});
    // No barrier follows, so work-items may now return by themselves.
    if (has_.barriers && dice_.percent(40))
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
  Space private_space() { return has_.members && dice_.percent(70) ? Space::member : Space::own; }

  Shape some_shape() {
    const auto type =
        palette_.floating && dice_.percent(35) ? *palette_.floating : dice_.one_of(palette_.types);
    return {type, dice_.percent(70) ? palette_.width : 1};
  }

  const char* atomic_function(const Type& type) {
    if (!type.is_signed() && dice_.percent(60)) return dice_.one_of({"atomic_add", "atomic_sub"});
    return dice_.one_of({"atomic_min", "atomic_max", "atomic_or", "atomic_xor", "atomic_and"});
  }

  void choose_range() {
    program_.dimensions = dice_.percent(80) ? 1 : 2 + dice_.below(2);
    for (std::size_t i = 0; i < program_.dimensions; ++i) {
      program_.group.at(i) = program_.dimensions > 1 ? 1 + dice_.below(3)
                             : has_.barriers ? dice_.one_of({2, 3, 4, 4, 5, 8, 8, 12, 16, 32, 64})
                                             : dice_.one_of({4, 8, 16});
      program_.groups.at(i) = 1 + dice_.below(2);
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
    size_ = dice_.percent(50) ? named_value("size", size) : size;
    me_ = named_value("me", linear("get_local_id", "get_local_size"));
    const auto group = linear("get_group_id", "get_num_groups");
    id_ = named_value("id", program_.dimensions == 1
                                ? work_item("get_global_id", 0)
                                : operate("+", {operate("*", {group, size_}), me_}));
    const auto n = maker_.variable(declare({Space::argument}));
    uniform_.values = {n, n, maker_.variable(declare({Space::argument})), group};
    const auto dimension = dice_.below(program_.dimensions);
    maker_.values = {me_, me_, id_, n,
                     work_item(dice_.one_of({"get_global_id", "get_global_size", "get_num_groups",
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
      if (variable.space == Space::argument) all[i] = {dice_.below(5)};
      while (variable.space == Space::input &&
             all[i].size() < program_.items() * variable.shape.width)
        all[i].push_back(telling_value(dice_, variable.shape.type));
    }
    return all;
  }

  Statement some_assignment() {
    auto place = maker_.place();
    auto value = maker_.of(place.shape, has_.depth);
    // Keeping the old value lets an earlier mistake show in the output.
    if (!place.shape.type.is_float() && dice_.percent(60))
      value = operate(place.shape.type == numeric::u32 ? "+" : "^", {place, std::move(value)});
    return assignment(std::move(place), std::move(value));
  }

  // Each work-item of a group gets another place.
  Expression permuted() {
    switch (dice_.below(3)) {
      case 0:
        return operate("-", {operate("-", {size_, number(1)}), me_});
      case 1:
        return operate(
            "%",
            {operate("+", {me_, dice_.percent(60) ? number(1) : dice_.one_of(uniform_.values)}),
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
    block.push_back({Kind::assignment,
                     {tile_at(dice_.percent(70) ? me_ : permuted()),
                      dice_.percent(60) ? maker_.variable(source) : maker_.of(shape, 1)}});
    if (dice_.percent(20)) block.push_back(some_assignment());
    add_barrier(block);
    if (has_.atomics && shape.width == 1 && shape.type.bits == 32 && !shape.type.is_float()) {
      block.push_back({Kind::atomic,
                       {tile_at(maker_.below(size_, 0)), maker_.of(shape, 1)},
                       {},
                       atomic_function(shape.type)});
      add_barrier(block);
    }
    auto taken = tile_at(dice_.percent(80) ? permuted() : maker_.below(size_, 0));
    if (!shape.type.is_float() && dice_.percent(70))
      taken = operate(shape.type == numeric::u32 ? "+" : "^",
                      {maker_.variable(source), std::move(taken)});
    block.push_back(assignment(maker_.variable(source), std::move(taken)));
    may_have_read_ = has_read_anywhere_ = true;
    if (dice_.percent(40)) add_barrier(block);
  }

  Block some_block(Context context) {
    ++context.nesting;
    // A loop's last turn, or another case, may have read the tile.
    may_have_read_ |= context.may_wait && (context.loops > 0 || context.may_exit);
    const bool had_read = may_have_read_;
    Block block;
    for (auto count = 1 + dice_.below(3); count > 0 && (block.empty() || budget_ > 0); --count)
      add_statement(block, context);
    may_have_read_ |= had_read;
    return block;
  }

  // Work-items part here, so nobody may wait, or leave what others wait in.
  static Context divergent(Context context) {
    return context.may_wait ? Context{.nesting = context.nesting, .loops = context.loops} : context;
  }

  Statement some_loop(Context context, Block& before) {
    const bool is_uniform = context.may_wait && dice_.percent(65);
    if (!is_uniform) context = divergent(context);
    auto& maker = is_uniform ? uniform_ : maker_;
    const auto counter = maker.variable(declare({.name = "i"}));
    const auto bound = dice_.percent(35)   ? number(1 + dice_.below(3))
                       : dice_.percent(40) ? uniform_.values.front()
                                           : maker.below(number(4), 0);
    const auto style = dice_.below(10);
    Statement loop{
        Kind::for_loop,
        {counter, number(0), operate("<", {counter, bound}), operate("+", {counter, number(1)})}};
    if (style < 2) {
      before.push_back(assignment(counter, number(0)));
      loop = {Kind::do_loop, {counter, bound}};
    } else if (style < 4) {
      loop.expressions = {counter, number(1), operate("<", {counter, size_}),
                          operate("*", {counter, number(2)})};
    } else if (style < 5) {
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
    const bool is_uniform = dice_.percent(context.may_wait ? 65 : 30);
    if (!is_uniform) context = divergent(context);
    auto& maker = is_uniform ? uniform_ : maker_;
    if (is_selection) {
      Statement selection{Kind::selection, {maker.below(number(4), 0)}};
      context.may_exit = true;
      for (auto count = 2 + dice_.below(3); count > 0; --count) {
        selection.blocks.push_back(some_block(context));
        if (dice_.percent(75) && count > 1) selection.blocks.back().push_back({Kind::exit_block});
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
    if (has_.jumps && !jumps.empty() && dice_.percent(context.loops > 0 ? 50 : 15))
      branch.blocks[0].push_back({dice_.one_of(jumps)});
    if (dice_.percent(40)) branch.blocks[1] = some_block(context);
    return branch;
  }

  void add_statement(Block& block, Context context) {
    constexpr int deepest = 3;
    constexpr int most_loops = 2;
    --budget_;
    if (context.may_wait && dice_.percent(context.nesting == 0 ? 20 : 40))
      return dice_.percent(70) ? add_exchange(block) : add_barrier(block);
    const auto roll = context.nesting < deepest ? dice_.below(has_.barriers ? 80 : 130) : 100;
    if (roll < 28 && has_.branches) {
      block.push_back(some_branch(context, false));
    } else if (roll >= 28 && roll < 46 && has_.loops && context.loops < most_loops) {
      auto loop = some_loop(context, block);
      block.push_back(std::move(loop));
    } else if (roll >= 46 && roll < 56 && has_.selections) {
      block.push_back(some_branch(context, true));
    } else if (roll >= 56 && roll < 66 && palette_.has_calls) {
      context.may_exit = context.may_continue = false;
      context.may_return = has_.jumps;
      block.push_back({Kind::call, {}, {some_block(context)}});
    } else if (has_.atomics && dice_.percent(30)) {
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

  Dice dice_;
  Constructs has_;
  bool is_plain_;  // in its arithmetic, since its control flow is what is tested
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
