#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/element.hpp"

// Everything that a probe did and expected, in a form that can be printed as C.
namespace clprobe::trace {

using VariableId = std::int64_t;
inline constexpr VariableId no_variable = -1;

struct Operand {
  // A C expression in which '$' stands for the variable, or the contents of a string.
  std::string text;
  bool is_string = false;
  VariableId variable = no_variable;
  std::string member;  // of the struct that it initialises
};

struct Declare {
  enum class Form : std::uint8_t {
    given,    // the device or the platform under test
    scalar,   // a handle, a status or one number
    pointer,  // to memory that a call returns
    array,    // `count` elements
    sized,    // as many elements as `items[0]` says at run time
    record,   // one struct
  };

  VariableId id = no_variable;
  std::string stem;  // of its name
  ElementType type;
  Form form = Form::scalar;
  std::size_t count = 1;
  // It starts as one of these two. What they leave of an array is poisoned.
  std::string bytes;
  std::vector<Operand> items;
};

// The host writes to memory that already exists.
struct Store {
  Operand target;
  ElementType type;
  std::string bytes;
};

struct Call {
  // How the function reports an error.
  enum class Errors : std::uint8_t { none, returned, last_argument };

  std::string function;  // from OpenCL, or from the reproducer's own helpers
  std::vector<Operand> arguments;
  Errors errors = Errors::none;
  VariableId result = no_variable;
  VariableId status = no_variable;  // none if the call has to succeed
  bool is_cleanup = false;
};

struct ExpectValues {
  Operand values;
  ElementType type;
  std::vector<Bounds> allowed;
  std::size_t focus = 0;  // the first wrong element, if there is one
  std::string what;
};

// Cases are independent, so a reproducer leaves out those that passed.
struct BeginCase {
  std::string label;
};
struct EndCase {};

// The step before this one was the failure.
struct Failed {};

// The probe did something that C cannot repeat.
struct Untraceable {
  std::string why;
};

using Step =
    std::variant<Declare, Store, Call, ExpectValues, BeginCase, EndCase, Failed, Untraceable>;
using Trace = std::vector<Step>;

}  // namespace clprobe::trace
