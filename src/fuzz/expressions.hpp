#pragma once

#include "fuzz/program.hpp"
#include "fuzz/random_source.hpp"

namespace clprobe::fuzz {

Expression literal(const Shape& shape, Bits value);
Expression number(Bits value);  // a uint
Expression operate(std::string_view name, std::vector<Expression> operands);
Expression work_item(const char* function, std::size_t dimension);
// A value at an end of the type's range, a small one, or any.
Bits telling_value(RandomSource& random, const Type& type);

// What one kernel's expressions may use.
struct Palette {
  std::vector<Type> types;  // integer types
  std::optional<Type> floating;
  int width = 1;
  std::vector<const char*> operations;
  bool has_choices = false;
  bool has_pointers = false;
  bool has_calls = false;
};

// Makes expressions that are defined whatever their variables hold.
class ExpressionMaker {
 public:
  // Floats in variables are whole numbers of at most this size.
  static constexpr double largest_stored_float = 256;

  ExpressionMaker(RandomSource& random, const Palette& palette,
                  const std::vector<Variable>& variables)
      : random_(random), palette_(palette), variables_(variables) {}

  // The private variables that expressions may read, and further values, such as `tile[me]`.
  std::vector<std::size_t> readable;
  std::vector<Expression> values;

  Expression of(const Shape& shape, int depth);
  Expression condition(int depth);
  // A uint below the limit.
  Expression below(Expression limit, int depth);
  // One of the readable variables, or an element or a lane of it.
  Expression place();
  Expression variable(std::size_t number);

 private:
  Expression integer(const Shape& shape, int depth);
  Expression integer_operation(const Shape& shape, int depth);
  Expression wrapping(const char* name, const Shape& shape, int depth);
  Expression floating(const Shape& shape, int depth, double largest);
  Expression leaf(const Shape& shape);
  Expression pointed_at(Expression variable);
  Expression fitted(Expression value, const Shape& shape);
  Expression with_width(Expression value, int width);
  Expression of_parts(const Shape& shape, int depth);

  RandomSource& random_;
  const Palette& palette_;
  const std::vector<Variable>& variables_;
};

}  // namespace clprobe::fuzz
