#pragma once

#include <string_view>

#include "numeric/integer_reference.hpp"

namespace clprobe::fuzz {

using numeric::Bits;
using numeric::Shape;
using numeric::Type;

// An operator or a built-in function, and what it gives in one lane.
struct Operation {
  enum class Gives : std::uint8_t {
    same_type,
    truth,     // an int, or a vector of signed integers
    distance,  // the unsigned type of the same size
    wider,     // twice the size. The second operand is unsigned
  };

  const char* name;
  std::size_t arity;
  numeric::IntegerResult (*on_integers)(const numeric::Scalars&) = nullptr;
  double (*on_floats)(double, double, double) = nullptr;
  Gives gives = Gives::same_type;

  bool is_function() const { return name[0] >= 'a' && name[0] <= 'z'; }
  Shape result_for(const Shape& operand) const;
};

// Null if there is none.
const Operation* find_operation(std::string_view name);
// Throws std::logic_error if there is none.
const Operation& operation_named(std::string_view name);

}  // namespace clprobe::fuzz
