#pragma once

#include <optional>
#include <string>
#include <vector>

#include "numeric/suite.hpp"

namespace clprobe::probes::numeric {

// One lane's operands, and the type of x.
struct Lane {
  Bits x;
  Bits y;
  Bits z;
  Type type;
  bool in_vector;
};
// None where the specification leaves the result open.
using IntegerResult = std::optional<Bits>;
using IntegerReference = std::function<IntegerResult(const Lane&)>;

inline constexpr std::size_t usual_random_integers = 48;

// Edge values first, and then random ones of all magnitudes.
std::vector<Tuple> integer_inputs(const std::vector<Shape>& operands, std::size_t random_count);
Check integer_check(Form form, IntegerReference reference,
                    std::size_t random_count = usual_random_integers);

void add_integer_operations(Catalog& catalog);
void add_integer_conversions(Catalog& catalog);
void add_integer_corners(Catalog& catalog);

}  // namespace clprobe::probes::numeric
