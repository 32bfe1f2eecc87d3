#pragma once

#include <functional>

#include "kernel_source/declarations.hpp"

// Where statements and operands start and end, as brackets, keywords and operators show it. It
// knows no types, so whatever is made of it has to be tried on a compiler.
namespace clprobe::reduce {

using kernel_source::Code;
using kernel_source::Token;
using kernel_source::Tokens;

// With each operator, such as "+=", as one token. They point into the source.
Tokens joined_operators(const Tokens& tokens);

inline bool is_directive(const Token& token) { return token.text.starts_with('#'); }
// "" unless the token is a #define.
std::string_view macro_defined_by(const Token& token);
bool is_assignment(const Token& token);
bool is_type_word(const Token& token);
bool is_cast(const Code& code, std::size_t opening);

struct Span {
  std::size_t start = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - start; }
};

// What lies between the commas or semicolons in these brackets.
std::vector<Span> pieces_in(const Code& code, std::size_t opening, const char* separator = ",");

struct Statement : Span {
  enum class Kind : std::uint8_t { simple, label, block, branch, selection, loop };

  Kind kind = Kind::simple;
  std::size_t keyword = 0;  // after any #pragma
  std::size_t head = 0;     // the '(' of its condition
  std::vector<Statement> parts;
};

struct Expression : Span {
  enum class Kind : std::uint8_t {
    // In the order in which they bind.
    list,
    assignment,
    conditional,
    binary,
    prefix,
    cast,
    step,  // after its operand
    member,
    subscript,
    call,  // whose name is no operand
    brackets,
    leaf,
  };

  Kind kind = Kind::leaf;
  std::size_t mark = 0;  // its operator or its opening bracket
  std::vector<Expression> operands;

  bool needs_no_brackets() const { return kind > Kind::cast; }
};
Expression expression_in(const Code& code, Span span);

// A directive, a declaration or a function.
struct Item : Span {
  std::optional<kernel_source::Function> function;
  Statement body;
};

struct Variable {
  kernel_source::Declarator declarator;
  Span type;
  Span statement;  // empty for a parameter
  std::size_t scope_end = 0;
};

class Shape {
 public:
  explicit Shape(Tokens tokens);

  Code code;
  std::vector<Item> items;

  const Item* function_named(std::string_view name) const;
  // Those that it defines or declares.
  std::vector<std::string_view> names_of(const Item& item) const;
  bool is_kernel(const Item& item) const;
  // Outer ones first.
  void for_each_statement(const std::function<void(const Statement&)>& visit) const;
  // Those that are not in its parts: conditions, initial values, or the statement itself.
  std::vector<Expression> expressions_of(const Statement& statement) const;
  // The parameters and variables of all functions, in the order of the text.
  std::vector<Variable> variables() const;
  // Where the name stands in its scope, after its declaration.
  std::vector<std::size_t> uses_of(const Variable& variable) const;
  const std::vector<std::size_t>& places_of(std::string_view name) const;

 private:
  std::map<std::string_view, std::vector<std::size_t>> places_;  // of all words but members
};

}  // namespace clprobe::reduce
