#pragma once

#include <stdexcept>

#include "fuzz/program.hpp"

namespace clprobe::fuzz {

// The kernel does something whose result the specification leaves open, or takes too long.
struct Undefined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The tree holds a float of either size as the bits of a double.
double as_double(Bits bits);
Bits as_bits(double value);

struct Output {
  std::vector<Bits> lanes;
  bool needs_zeros = false;  // some element is read, or is left, before it is written
};

// The outputs of one launch, by variable. Throws Undefined for a race, a barrier that only some
// work-items reach, an overflow, an uninitialised read, an index out of bounds, an operand outside
// its function's domain, and a float that is not exact.
std::map<std::size_t, Output> interpret(const Program& program, const Inputs& inputs);

// The first lane of an expression that names no variable. Throws Undefined.
Bits constant_value(const Expression& expression);

}  // namespace clprobe::fuzz
