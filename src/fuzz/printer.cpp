#include "fuzz/printer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "fuzz/interpreter.hpp"
#include "text/format.hpp"

namespace clprobe::fuzz {
namespace {

// What stands around an expression, and so how much of its type and grouping must be spelled out.
enum class Setting : std::uint8_t {
  exact,     // an argument of an overloaded function
  tight,     // the same, and it is the operand of a cast or a swizzle
  operand,   // of an operator, which widens a narrow scalar anyway
  compared,  // the same, and a size_t will do for a uint
  whole,     // an index, a condition or the value of an assignment, which converts it
};

std::string literal_text(const Expression& literal, Setting setting) {
  const auto& [type, width] = literal.shape;
  std::string number;
  if (type.is_float()) {
    number = text::format("{}", as_double(literal.value));
    number +=
        text::format("{}{}", text::contains(number, ".") ? "" : ".0", type.bits == 32 ? "f" : "");
  } else if (type.is_signed() && type.bits >= 32 && literal.value == type.lowest()) {
    number = type.bits == 32 ? "INT_MIN" : "LONG_MIN";
  } else {
    const bool is_plain = type.bits < 32 || type == numeric::i32 ||
                          (setting >= Setting::compared && literal.value < 0x80000000);
    number = (type.is_signed() ? std::to_string(static_cast<std::int64_t>(literal.value))
                               : std::to_string(literal.value)) +
             (is_plain           ? ""
              : type.bits == 32  ? "u"
              : type.is_signed() ? "L"
                                 : "UL");
  }
  if (width == 1 && (type.bits >= 32 || setting >= Setting::operand)) return number;
  const auto cast = text::format("({})({})", literal.shape.name(), number);
  return setting == Setting::tight ? "(" + cast + ")" : cast;
}

class Printer {
 public:
  Printer(const Program& program, std::string name)
      : program_(program), name_(std::move(name)), uses_(uses_in(program.body)) {
    name_variables();
    for_each_statement(program.body, [&](const Statement& statement) {
      if (statement.kind != Statement::Kind::for_loop) return;
      const auto counter = statement.expressions[0].value;
      if (uses_in({&statement, 1})[counter].mentions == uses_[counter].mentions &&
          !uses_in(statement.expressions[1]).contains(counter))
        declared_in_place_.insert(counter);
    });
  }

  std::string source() {
    const auto first_stores = statements_that_declare();
    std::string body;
    for (const auto& statement : program_.body) {
      const auto lines = statement_text(statement, "  ");
      body += first_stores.contains(&statement)
                  ? "  " + statement.expressions[0].shape.name() + lines.substr(1)
                  : lines;
    }
    std::string members;
    std::string declarations;
    for (const auto& use : uses_) declare(use.first, members, declarations);
    text::Strings parameters;
    for (const auto number : parameters_of(program_))
      parameters.push_back(parameter(number, false));
    return (members.empty()
                ? ""
                : text::format("typedef struct {{\n{}}} {}_state;\n\n", members, name_)) +
           functions_ +
           text::format("kernel void {}({}) {{\n{}{}}}\n", name_, text::join(parameters, ", "),
                        declarations, body);
  }

 private:
  using Space = Variable::Space;
  static constexpr std::size_t the_struct = SIZE_MAX;

  void name_variables() {
    std::map<std::string, int> counts;
    for (const auto& use : uses_) {
      const auto& variable = program_.variables[use.first];
      constexpr std::array stems{"", "", "tile", "in", "out", "n"};
      const std::string stem = !variable.name.empty()
                                   ? variable.name
                                   : stems.at(static_cast<std::size_t>(variable.space));
      const auto count = counts[stem]++;
      names_[use.first] = stem.empty() ? std::string(1, static_cast<char>('a' + count))
                          : count == 0 ? stem
                                       : stem + std::to_string(count + 1);
    }
  }

  // A variable is declared by the kernel's first statement that names it, if that only sets it.
  std::set<const Statement*> statements_that_declare() {
    std::set<const Statement*> found;
    std::set<std::size_t> named;
    for (const auto& statement : program_.body) {
      const auto uses = uses_in({&statement, 1});
      if (statement.kind == Statement::Kind::assignment) {
        const auto& place = statement.expressions[0];
        if (place.operands.empty() && program_.variables[place.value].space == Space::own &&
            !named.contains(place.value) && uses.at(place.value).mentions == 1) {
          found.insert(&statement);
          set_by_kernel_.insert(place.value);
        }
      }
      for (const auto& use : uses) named.insert(use.first);
    }
    return found;
  }

  void declare(std::size_t number, std::string& members, std::string& declarations) const {
    const auto& [space, shape, length, meaning] = program_.variables[number];
    const auto zero = literal_text({.shape = shape}, Setting::whole);
    const auto start = length == 0 ? zero : "{" + zero + "}";
    const auto declarator = text::format("{} {}{}", shape.name(), names_.at(number),
                                         length == 0 ? "" : text::format("[{}]", length));
    if (space == Space::local) {
      declarations.insert(0, text::format("  local {}[{}];\n", declarator, program_.group_items()));
    } else if (space == Space::member) {
      if (members.empty()) declarations += text::format("  {}_state s = {{{}}};\n", name_, start);
      members += "  " + declarator + ";\n";
    } else if (space == Space::own && !declared_in_place_.contains(number) &&
               !set_by_kernel_.contains(number)) {
      declarations += text::format("  {} = {};\n", declarator, start);
    }
  }

  std::string parameter(std::size_t number, bool by_pointer) const {
    if (number == the_struct) return text::format("{}_state{} s", name_, by_pointer ? "*" : "");
    const auto& [space, shape, length, meaning] = program_.variables[number];
    constexpr std::array qualifiers{"", "", "local ", "global const ", "global ", ""};
    const bool is_pointer =
        by_pointer || length > 0 || (space >= Space::local && space <= Space::output);
    return text::format("{}{}{} {}", qualifiers.at(static_cast<std::size_t>(space)), shape.name(),
                        is_pointer ? "*" : "", names_.at(number));
  }

  // Writes a function, which gets by pointer what it may change, and gives the call of it.
  std::string call_text(const Uses& uses, const std::string& result,
                        const std::function<std::string()>& body) {
    std::map<std::size_t, bool> passed;
    for (const auto& [number, use] : uses) {
      const auto& variable = program_.variables[number];
      if (declared_in_place_.contains(number) && use.is_written) continue;
      passed[variable.space == Space::member ? the_struct : number] |=
          use.is_written && (variable.space == Space::member ||
                             (variable.space == Space::own && variable.length == 0));
    }
    text::Strings parameters;
    text::Strings arguments;
    std::set<std::size_t> pointers;
    for (const auto& [number, by_pointer] : passed) {
      parameters.push_back(parameter(number, by_pointer));
      const auto* step = by_pointer == pointers_.contains(number) ? "" : by_pointer ? "&" : "*";
      arguments.push_back(step + (number == the_struct ? "s" : names_.at(number)));
      if (by_pointer) pointers.insert(number);
    }
    pointers.swap(pointers_);
    const auto lines = body();
    pointers.swap(pointers_);
    const auto function = text::format("{}_part{}", name_, ++function_count_);
    functions_ += text::format("{} {}({}) {{\n{}}}\n\n", result, function,
                               parameters.empty() ? "void" : text::join(parameters, ", "), lines);
    return text::format("{}({})", function, text::join(arguments, ", "));
  }

  std::string variable_text(const Expression& variable) {
    const auto& name = names_.at(variable.value);
    const auto base = program_.variables[variable.value].space == Space::member
                          ? (pointers_.contains(the_struct) ? "s->" : "s.") + name
                      : pointers_.contains(variable.value) ? "(*" + name + ")"
                                                           : name;
    return variable.operands.empty()
               ? base
               : base + "[" + text_of(variable.operands[0], Setting::whole) + "]";
  }

  text::Strings texts_of(const std::vector<Expression>& expressions, Setting setting) {
    text::Strings texts;
    for (const auto& expression : expressions) texts.push_back(text_of(expression, setting));
    return texts;
  }

  // An operator makes an int of a narrow scalar.
  static std::string grouped(const std::string& words, const Shape& shape, Setting setting) {
    if (shape.width == 1 && shape.type.bits < 32)
      return text::format("({})({})", shape.name(), words);
    return setting == Setting::whole || setting == Setting::exact ? words : "(" + words + ")";
  }

  std::string operation_text(const Expression& expression, Setting setting) {
    const auto& operation = *expression.operation;
    if (operation.is_function())
      return text::format("{}({})", operation.name,
                          text::join(texts_of(expression.operands, Setting::exact), ", "));
    const auto parts =
        texts_of(expression.operands,
                 operation.gives == Operation::Gives::truth ? Setting::compared : Setting::operand);
    return grouped(operation.arity == 1
                       ? operation.name + parts[0]
                       : text::format("{} {} {}", parts[0], operation.name, parts[1]),
                   expression.shape, setting);
  }

  std::string text_of(const Expression& expression, Setting setting) {
    using Kind = Expression::Kind;
    const auto& operands = expression.operands;
    const auto type = expression.shape.name();
    switch (expression.kind) {
      case Kind::literal:
        return literal_text(expression, setting);
      case Kind::variable:
        return variable_text(expression);
      case Kind::work_item:
        return text::format("{}{}({})", setting >= Setting::compared ? "" : "(uint)",
                            expression.words, expression.value);
      case Kind::operation:
        return operation_text(expression, setting);
      case Kind::conversion:
        if (expression.shape.width == 1)
          return text::format("({}){}", type, text_of(operands[0], Setting::tight));
        [[fallthrough]];
      case Kind::saturation:
        return text::format("convert_{}{}({})", type,
                            expression.kind == Kind::saturation ? "_sat" : "",
                            text_of(operands[0], Setting::exact));
      case Kind::swizzle:
        return text_of(operands[0], Setting::tight) + ".s" + expression.words;
      case Kind::vector:
        return text::format("{0}({1})({2}){3}", setting == Setting::tight ? "(" : "", type,
                            text::join(texts_of(operands, Setting::exact), ", "),
                            setting == Setting::tight ? ")" : "");
      case Kind::choice: {
        const auto parts = texts_of(operands, Setting::operand);
        return grouped(text::format("{} ? {} : {}", parts[0], parts[1], parts[2]), expression.shape,
                       setting);
      }
      case Kind::either: {
        const auto parts = texts_of(operands, Setting::operand);
        return text::format("(*({} ? &{} : &{}))", parts[0], parts[1], parts[2]);
      }
      case Kind::call:
        break;
    }
    return call_text(uses_in(expression), type,
                     [&] { return "  return " + text_of(operands[0], Setting::whole) + ";\n"; });
  }

  std::string assignment_text(const Expression& place, const Expression& value) {
    const auto target = text_of(place, Setting::whole);
    const bool is_compound =
        place.kind == Expression::Kind::variable && place.operands.empty() &&
        value.operation != nullptr && !value.operation->is_function() &&
        value.operation->arity == 2 && value.operation->gives == Operation::Gives::same_type &&
        value.operands[0].kind == place.kind && value.operands[0].value == place.value;
    if (!is_compound) return target + " = " + text_of(value, Setting::whole);
    const auto& step = value.operands[1];
    if (value.operation->name[0] == '+' && step.kind == Expression::Kind::literal &&
        step.value == 1 && step.shape.width == 1)
      return target + "++";
    return text::format("{} {}= {}", target, value.operation->name,
                        text_of(value.operands[1], Setting::exact));
  }

  std::string block_text(const Block& block, const std::string& indent) {
    std::string lines;
    for (const auto& statement : block) lines += statement_text(statement, indent);
    return lines;
  }

  // One plain statement goes on the line of its `if` or `for`.
  std::string body_text(const Block& block, const std::string& indent, bool may_be_bare) {
    if (may_be_bare && block.size() == 1 && block[0].blocks.empty())
      return " " + statement_text(block[0], "");
    return " {\n" + block_text(block, indent + "  ") + indent + "}\n";
  }

  std::string selection_text(const Statement& statement, const std::string& indent) {
    auto lines =
        text::format("switch ({}) {{\n", text_of(statement.expressions[0], Setting::exact));
    for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
      const bool is_last = i + 1 == statement.blocks.size();
      if (is_last && statement.blocks[i].empty())
        return lines + indent + "  default:;\n" + indent + "}\n";
      lines += indent + (is_last ? "  default:\n" : text::format("  case {}:\n", i));
      lines += block_text(statement.blocks[i], indent + "    ");
    }
    return lines + indent + "}\n";
  }

  std::string compound_text(const Statement& statement, const std::string& indent) {
    const auto& parts = statement.expressions;
    const auto& blocks = statement.blocks;
    text::Strings pieces;
    const auto add = [&](const std::string& piece) { pieces.push_back(piece); };
    if (statement.kind == Statement::Kind::branch) {
      add("if (" + text_of(parts[0], Setting::whole) + ")");
      add(body_text(blocks[0], indent, blocks[1].empty()));
      if (!blocks[1].empty()) pieces.back().back() = ' ';
      if (!blocks[1].empty()) add("else" + body_text(blocks[1], indent, false));
    } else if (statement.kind == Statement::Kind::for_loop) {
      add(declared_in_place_.contains(parts[0].value) ? "for (" + parts[0].shape.name() + " "
                                                      : "for (");
      add(assignment_text(parts[0], parts[1]) + "; ");
      add(text_of(parts[2], Setting::whole) + "; ");
      add(assignment_text(parts[0], parts[3]) + ")");
      add(body_text(blocks[0], indent, true));
    } else {
      add("do" + body_text(blocks[0], indent, false));
      pieces.back().back() = ' ';
      add("while (++" + text_of(parts[0], Setting::whole));
      add(" < " + text_of(parts[1], Setting::compared) + ");\n");
    }
    return text::join(pieces, "");
  }

  std::string statement_text(const Statement& statement, const std::string& indent) {
    using Kind = Statement::Kind;
    const auto& parts = statement.expressions;
    switch (statement.kind) {
      case Kind::assignment:
        return indent + assignment_text(parts[0], parts[1]) + ";\n";
      case Kind::atomic:
        return text::format("{}{}(&{});\n", indent, statement.words,
                            text::join(texts_of(parts, Setting::exact), ", "));
      case Kind::barrier:
        return text::format("{}barrier({});\n", indent, statement.words);
      case Kind::selection:
        return indent + selection_text(statement, indent);
      case Kind::call:
        return indent +
               call_text(uses_in(statement.blocks[0]), "void",
                         [&] { return block_text(statement.blocks[0], "  "); }) +
               ";\n";
      case Kind::exit_block:
        return indent + "break;\n";
      case Kind::next_turn:
        return indent + "continue;\n";
      case Kind::finish:
        return indent + "return;\n";
      default:
        return indent + compound_text(statement, indent);
    }
  }

  const Program& program_;
  std::string name_;
  Uses uses_;
  std::map<std::size_t, std::string> names_;
  std::set<std::size_t> declared_in_place_;  // by their loops
  std::set<std::size_t> set_by_kernel_;
  std::set<std::size_t> pointers_;  // in the function that is being written
  std::string functions_;
  std::size_t function_count_ = 0;
};

}  // namespace

std::vector<std::size_t> parameters_of(const Program& program) {
  const auto uses = uses_in(program.body);
  std::vector<std::size_t> numbers;
  for (const auto space :
       {Variable::Space::output, Variable::Space::input, Variable::Space::argument}) {
    for (const auto& use : uses) {
      if (program.variables[use.first].space == space) numbers.push_back(use.first);
    }
  }
  return numbers;
}

std::string source_of(const Program& program, const std::string& name) {
  return Printer(program, name).source();
}

}  // namespace clprobe::fuzz
