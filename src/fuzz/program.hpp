#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "fuzz/operations.hpp"

// A kernel as a tree. The generator makes it, the interpreter runs it, and the reducer cuts it
// down.
namespace clprobe::fuzz {

struct Variable {
  enum class Space : std::uint8_t {
    own,       // private. It starts as zero
    member,    // of the kernel's one private struct
    local,     // an element for each work-item of a group
    input,     // an element for each work-item
    output,    // the same, and it starts as zero
    argument,  // one value for the whole launch
  };

  Space space = Space::own;
  Shape shape{numeric::u32};
  std::size_t length = 0;  // of a private array
  std::string name = {};   // if it has a meaning

  bool is_private() const { return space <= Space::member; }
};

struct Expression {
  enum class Kind : std::uint8_t {
    literal,     // `value`, in every lane
    variable,    // number `value`. An array has its index as the operand
    work_item,   // the function `words`, for dimension `value`, as a uint
    operation,   // on operands of one shape
    conversion,  // of the operand to this shape
    saturation,  // the same, to the nearest value
    swizzle,     // the operand's lanes, which `words` has as hexadecimal digits
    vector,      // from the operands' lanes, or from one scalar
    choice,      // a ? b : c
    either,      // *(a ? &b : &c)
    call,        // of a function that returns the operand
  };

  Kind kind = Kind::literal;
  Shape shape{numeric::u32};
  std::vector<Expression> operands = {};
  Bits value = 0;
  const Operation* operation = nullptr;
  std::string words = {};
  std::size_t id = 0;  // by which the reducer finds it again
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  // With their expressions.
  enum class Kind : std::uint8_t {
    assignment,  // place, value
    atomic,      // place, value. `words` is the function
    barrier,     // `words` is its flag
    branch,      // condition. It has two blocks
    selection,   // a switch's value. Its blocks are case 0, case 1 and so on, and the default
    for_loop,    // counter, start, condition, next value
    do_loop,     // counter, bound
    call,        // of a function, whose body is the block
    exit_block,  // break
    next_turn,   // continue
    finish,      // return
  };

  Kind kind = Kind::assignment;
  std::vector<Expression> expressions = {};
  std::vector<Block> blocks = {};
  std::string words = {};
  std::size_t id = 0;

  bool is_loop() const { return kind == Kind::for_loop || kind == Kind::do_loop; }
  // Whether it stores to its first expression.
  bool stores() const { return kind <= Kind::atomic || is_loop(); }
};

// By variable, the lanes of each element of an input or an argument. Too few are repeated.
using Inputs = std::vector<std::vector<Bits>>;

struct Program {
  std::vector<Variable> variables;
  Block body;
  std::size_t dimensions = 1;
  std::array<std::size_t, 3> group{1, 1, 1};
  std::array<std::size_t, 3> groups{1, 1, 1};
  std::vector<Inputs> launches;

  std::size_t group_items() const { return group[0] * group[1] * group[2]; }
  std::size_t group_count() const { return groups[0] * groups[1] * groups[2]; }
  std::size_t items() const { return group_items() * group_count(); }
};

inline bool same_shape(const Shape& a, const Shape& b) {
  return a.type == b.type && a.width == b.width;
}

// Parents come before their children. `Node` and `Statements` may be const.
template <class Node, class Visit>
void for_each_part(Node& expression, const Visit& visit) {
  visit(expression);
  for (auto& operand : expression.operands) for_each_part(operand, visit);
}

template <class Statements, class Visit>
void for_each_statement(Statements& block, const Visit& visit) {
  for (auto& statement : block) {
    visit(statement);
    for (auto& inner : statement.blocks) for_each_statement(inner, visit);
  }
}

template <class Statements, class Visit>
void for_each_expression(Statements& block, const Visit& visit) {
  for_each_statement(block, [&](auto& statement) {
    for (auto& expression : statement.expressions) for_each_part(expression, visit);
  });
}

// How often each variable is named, and whether it may be changed or has its address taken.
struct Use {
  std::size_t mentions = 0;
  bool is_written = false;
};
using Uses = std::map<std::size_t, Use>;
Uses uses_in(const Expression& expression);
Uses uses_in(std::span<const Statement> block);

}  // namespace clprobe::fuzz
