#include "fuzz/interpreter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "numeric/integer_reference.hpp"

namespace clprobe::fuzz {
namespace {

using Lanes = std::array<Bits, 16>;
// A bit for each work-item of a group. They run in step, so it shows who reaches a barrier.
using Items = std::uint64_t;

constexpr std::size_t most_statements_of_a_group = 20000;

void require(bool holds, const char* otherwise) {
  if (!holds) throw Undefined(otherwise);
}

// While a float holds every value on the way, neither rounding nor contraction can change a result.
Bits exact(double value) {
  require(std::fabs(value) <= 0x1p24 && static_cast<float>(value) == value &&
              std::trunc(value * 256) == value * 256,
          "a float is not exact");
  return as_bits(value);
}

Bits converted(Bits value, const Type& from, const Type& to) {
  if (to.is_float())
    return from.is_float() ? value : exact(static_cast<double>(from.decode(value)));
  if (!from.is_float()) return to.wrap(value);
  const auto whole = static_cast<Bits>(static_cast<std::int64_t>(as_double(value)));
  require(to.wrap(whole) == whole && (to.is_signed() || as_double(value) >= 0),
          "a float is out of range");
  return whole;
}

Bits applied(const Operation& operation, const numeric::Scalars& in) {
  if (!in.type.is_float()) {
    const auto result = operation.on_integers(in);
    require(result.has_value(), "an operand is outside its domain");
    return result.value_or(0);
  }
  const auto result = operation.on_floats(as_double(in.x), as_double(in.y), as_double(in.z));
  if (operation.gives != Operation::Gives::truth) return exact(result);
  return numeric::integer_reference::truth(in, result != 0).value_or(0);
}

// What has been done to an element that work-items share.
class Accesses {
 public:
  bool is_written() const { return is_written_; }

  // Accesses of one kind can overlap: reads, or calls of one atomic function. Stores cannot.
  void add(std::string_view kind, std::size_t group, std::size_t item, std::size_t barriers) {
    if (group != group_) earlier_groups_ = merged(earlier_groups_, std::exchange(whole_group_, ""));
    if (group != group_ || barriers != barriers_) {
      since_barrier_ = "";
      items_ = 0;
    }
    group_ = group;
    barriers_ = barriers;
    whole_group_ = merged(whole_group_, kind);
    since_barrier_ = merged(since_barrier_, kind);
    items_ |= Items{1} << item;
    require((earlier_groups_.empty() || merged(earlier_groups_, kind) != store) &&
                (std::has_single_bit(items_) || since_barrier_ != store),
            "a race");
    is_written_ |= kind != read;
  }

  static constexpr std::string_view read = "read";
  static constexpr std::string_view store = "store";

 private:
  static std::string_view merged(std::string_view a, std::string_view b) {
    return a.empty() || a == b ? b : b.empty() ? a : store;
  }

  std::string_view earlier_groups_;
  std::string_view whole_group_;
  std::string_view since_barrier_;
  Items items_ = 0;
  std::size_t group_ = 0;
  std::size_t barriers_ = 0;
  bool is_written_ = false;
};

class Interpreter {
 public:
  Interpreter(const Program& program, const Inputs& inputs)
      : program_(program), inputs_(inputs), stores_(program.variables.size()) {}

  std::map<std::size_t, Output> run() {
    const auto uses = uses_in(program_.body);
    for (group_ = 0; group_ < program_.group_count(); ++group_) {
      for (const auto& use : uses) prepare(use.first);
      statements_ = 0;
      Jumps jumps;
      execute(program_.body, ~Items{0} >> (64 - program_.group_items()), jumps);
    }
    std::map<std::size_t, Output> outputs;
    for (const auto& use : uses) {
      auto& store = stores_[use.first];
      if (program_.variables[use.first].space != Variable::Space::output) continue;
      const bool is_whole = std::all_of(store.accesses.begin(), store.accesses.end(),
                                        std::mem_fn(&Accesses::is_written));
      outputs[use.first] = {std::move(store.lanes), store.was_read_unwritten || !is_whole};
    }
    return outputs;
  }

  Bits first_lane(const Expression& expression) { return evaluate(expression)[0]; }

 private:
  using Space = Variable::Space;

  struct Store {
    std::vector<Bits> lanes;
    std::size_t length = 0;
    std::vector<Accesses> accesses;  // of each element, if work-items may write it
    bool was_read_unwritten = false;
  };
  // Who has left by break, and by continue.
  struct Jumps {
    Items exited = 0;
    Items continued = 0;
  };

  void prepare(std::size_t number) {
    const auto& variable = program_.variables[number];
    auto& store = stores_[number];
    const auto width = static_cast<std::size_t>(variable.shape.width);
    if (variable.is_private()) {
      store.length = std::max<std::size_t>(variable.length, 1);
      return store.lanes.assign(store.length * width * program_.group_items(), 0);
    }
    if (group_ > 0 && variable.space != Space::local) return;
    store.length = variable.space == Space::local      ? program_.group_items()
                   : variable.space == Space::argument ? 1
                                                       : program_.items();
    store.lanes.assign(store.length * width, 0);
    if (variable.space == Space::local || variable.space == Space::output)
      return store.accesses.assign(store.length, {});
    const auto& given = inputs_.at(number);
    for (std::size_t i = 0; i < store.lanes.size(); ++i) store.lanes[i] = given[i % given.size()];
  }

  Bits* place(const Expression& expression, std::string_view access) {
    const auto& operands = expression.operands;
    if (expression.kind == Expression::Kind::either)
      return place(operands[is_true(operands[0]) ? 1 : 2], access);
    if (expression.kind == Expression::Kind::swizzle)
      return place(operands[0], access) + std::stoi(expression.words, nullptr, 16);
    const auto& variable = program_.variables[expression.value];
    auto& store = stores_[expression.value];
    const auto index = operands.empty() ? 0 : evaluate(operands[0])[0];
    require(index < store.length, "an index is out of bounds");
    if (!store.accesses.empty()) {
      const bool is_local = variable.space == Space::local;
      const bool reads_start = access != Accesses::store && !store.accesses[index].is_written();
      require(!reads_start || !is_local, "local memory is read before it is written");
      store.was_read_unwritten |= reads_start;
      store.accesses[index].add(access, group_, item_,
                                is_local ? local_barriers_ : global_barriers_);
    }
    return &store.lanes[((variable.is_private() ? item_ * store.length : 0) + index) *
                        variable.shape.width];
  }

  Bits work_item(const std::string& function, std::size_t dimension) const {
    const auto coordinate = [&](std::size_t linear, const std::array<std::size_t, 3>& sizes) {
      for (std::size_t i = 0; i < dimension; ++i) linear /= sizes.at(i);
      return linear % sizes.at(dimension);
    };
    const auto local = coordinate(item_, program_.group);
    const auto group = coordinate(group_, program_.groups);
    const auto size = program_.group.at(dimension);
    const auto count = program_.groups.at(dimension);
    return function == "get_local_id"     ? local
           : function == "get_global_id"  ? group * size + local
           : function == "get_group_id"   ? group
           : function == "get_local_size" ? size
           : function == "get_num_groups" ? count
                                          : count * size;
  }

  bool is_true(const Expression& condition) { return evaluate(condition)[0] != 0; }

  Lanes operate(const Expression& expression) {
    std::array<Lanes, 3> in{};
    for (std::size_t i = 0; i < expression.operands.size(); ++i)
      in.at(i) = evaluate(expression.operands[i]);
    const auto& from = expression.operands.front().shape.type;
    const auto& [to, width] = expression.shape;
    Lanes out{};
    for (int i = 0; i < width; ++i) {
      if (expression.kind == Expression::Kind::operation) {
        const auto result =
            applied(*expression.operation, {in[0][i], in[1][i], in[2][i], from, width > 1});
        out[i] = to.is_float() ? result : to.wrap(result);
      } else {
        out[i] = expression.kind == Expression::Kind::conversion
                     ? converted(in[0][i], from, to)
                     : numeric::integer_reference::saturate(in[0][i], from, to);
      }
    }
    return out;
  }

  Lanes evaluate(const Expression& expression) {
    using Kind = Expression::Kind;
    const auto& operands = expression.operands;
    Lanes out{};
    switch (expression.kind) {
      case Kind::literal:
        out.fill(expression.value);
        return out;
      case Kind::work_item:
        return {work_item(expression.words, expression.value)};
      case Kind::variable:
      case Kind::either:
        std::copy_n(place(expression, Accesses::read), expression.shape.width, out.begin());
        return out;
      case Kind::swizzle: {
        const auto whole = evaluate(operands[0]);
        std::transform(
            expression.words.begin(), expression.words.end(), out.begin(),
            [&](char digit) { return whole.at(digit - (digit < 'a' ? '0' : 'a' - 10)); });
        return out;
      }
      case Kind::vector: {
        auto* end = out.data();
        for (const auto& part : operands)
          end = std::copy_n(evaluate(part).begin(), part.shape.width, end);
        std::fill(end, out.data() + out.size(), out[0]);
        return out;
      }
      case Kind::choice:
        return evaluate(operands[is_true(operands[0]) ? 1 : 2]);
      case Kind::call:
        return evaluate(operands[0]);
      default:
        return operate(expression);
    }
  }

  void for_each(Items items, const std::function<void()>& act) {
    for (item_ = 0; item_ < program_.group_items(); ++item_) {
      if ((items >> item_ & 1U) != 0) act();
    }
  }

  Items those(Items items, const std::function<bool()>& holds) {
    Items chosen = 0;
    for_each(items, [&] { chosen |= Items{holds()} << item_; });
    return chosen;
  }

  void assign(Items items, const Expression& target, const Expression& value) {
    for_each(items, [&] {
      const auto lanes = evaluate(value);
      std::copy_n(lanes.begin(), target.shape.width, place(target, Accesses::store));
    });
  }

  void update_atomically(const Statement& statement) {
    static const std::map<std::string_view, const char*> operators{
        {"atomic_add", "+"}, {"atomic_sub", "-"},   {"atomic_and", "&"},  {"atomic_or", "|"},
        {"atomic_xor", "^"}, {"atomic_min", "min"}, {"atomic_max", "max"}};
    const auto& type = statement.expressions[0].shape.type;
    const auto value = evaluate(statement.expressions[1])[0];
    auto& cell = *place(statement.expressions[0], statement.words);
    cell = type.wrap(
        applied(operation_named(operators.at(statement.words)), {cell, value, 0, type, false}));
  }

  Items loop(const Statement& statement, Items items) {
    const auto& parts = statement.expressions;
    const bool tests_first = statement.kind == Statement::Kind::for_loop;
    if (tests_first) assign(items, parts[0], parts[1]);
    Items done = 0;
    while (items != 0) {
      require(++statements_ < most_statements_of_a_group, "it takes too long");
      const auto entering = tests_first ? those(items, [&] { return is_true(parts[2]); }) : items;
      done |= items & ~entering;
      Jumps jumps;
      items = execute(statement.blocks[0], entering, jumps);
      items |= jumps.continued;
      done |= jumps.exited;
      if (tests_first) {
        assign(items, parts[0], parts[3]);
        continue;
      }
      const auto staying = those(items, [&] {
        auto& counter = *place(parts[0], Accesses::store);
        counter = parts[0].shape.type.wrap(counter + 1);
        return counter < evaluate(parts[1])[0];
      });
      done |= std::exchange(items, staying) & ~staying;
    }
    return done;
  }

  Items select_case(const Statement& statement, Items items, Jumps& outer) {
    const auto last = statement.blocks.size() - 1;
    std::vector<Items> entering(last + 1);
    for_each(items, [&] {
      entering[std::min<Bits>(evaluate(statement.expressions[0])[0], last)] |= Items{1} << item_;
    });
    Jumps jumps;
    Items falling = 0;
    for (std::size_t i = 0; i <= last; ++i)
      falling = execute(statement.blocks[i], falling | entering[i], jumps);
    outer.continued |= jumps.continued;
    return falling | jumps.exited;
  }

  // Gives the work-items that come out at its end.
  Items execute(const Statement& statement, Items items, Jumps& jumps) {
    using Kind = Statement::Kind;
    switch (statement.kind) {
      case Kind::assignment:
        assign(items, statement.expressions[0], statement.expressions[1]);
        return items;
      case Kind::atomic:
        for_each(items, [&] { update_atomically(statement); });
        return items;
      case Kind::barrier:
        require(static_cast<std::size_t>(std::popcount(items)) == program_.group_items(),
                "a barrier is divergent");
        ++(text::contains(statement.words, "LOCAL") ? local_barriers_ : global_barriers_);
        return items;
      case Kind::branch: {
        const auto taking = those(items, [&] { return is_true(statement.expressions[0]); });
        const auto after_first = execute(statement.blocks[0], taking, jumps);
        return after_first | execute(statement.blocks[1], items & ~taking, jumps);
      }
      case Kind::selection:
        return select_case(statement, items, jumps);
      case Kind::for_loop:
      case Kind::do_loop:
        return loop(statement, items);
      case Kind::call:
        execute(statement.blocks[0], items, jumps);
        return items;
      case Kind::exit_block:
        jumps.exited |= items;
        break;
      case Kind::next_turn:
        jumps.continued |= items;
        break;
      case Kind::finish:
        break;
    }
    return 0;
  }

  Items execute(const Block& block, Items items, Jumps& jumps) {
    for (const auto& statement : block) {
      if (items == 0) break;
      ++statements_;
      items = execute(statement, items, jumps);
    }
    return items;
  }

  const Program& program_;
  const Inputs& inputs_;
  std::vector<Store> stores_;
  std::size_t group_ = 0;
  std::size_t item_ = 0;
  std::size_t local_barriers_ = 0;
  std::size_t global_barriers_ = 0;
  std::size_t statements_ = 0;
};

}  // namespace

double as_double(Bits bits) { return std::bit_cast<double>(bits); }
Bits as_bits(double value) { return std::bit_cast<Bits>(value); }

Bits constant_value(const Expression& expression) {
  return Interpreter({}, {}).first_lane(expression);
}

std::map<std::size_t, Output> interpret(const Program& program, const Inputs& inputs) {
  return Interpreter(program, inputs).run();
}

}  // namespace clprobe::fuzz
