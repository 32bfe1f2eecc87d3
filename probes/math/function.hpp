#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "math/math.hpp"

// The floating-point operators and built-in functions that treat each lane apart, as data.
namespace clprobe::numeric {

// One lane's operands, and the floating-point type at work.
struct Point {
  Real x;
  Real y;
  Real z;
  Type type;
  bool in_vector = false;
  bool keeps_denormals = false;
};
// The exact result, or none for an input that is to be left out.
using FloatResult = std::optional<Real>;

// Where a result must be exact, with the right sign of zero, whatever the limit in ulp. NaN and
// infinite results always must.
enum class Exact : std::uint8_t {
  at_edges,       // where an operand is zero or not finite, and the type can hold the result
  at_edges_or_1,  // also where x is 1
  at_roots,       // also wherever the result is zero
  at_infinity,    // only where x is infinite
  at_zeros,       // only where x or y is zero
  only_at_roots,
  nowhere,
};

// What the limit of a function measures.
enum class Measure : std::uint8_t {
  ulps,
  absolute,
  ulps_of_at_least_1,  // so that the roots do not count
  fused_or_not,        // either way of rounding a product and a sum
};

struct FloatFunction {
  std::string name;        // of its probe, and in the table of limits. Rows in a run may share it
  std::string expression;  // it may store a second result through &w, or an int through &n
  FloatResult (*reference)(const Point&);
  // Of the usual inputs, which come before those from the whole range.
  Interval<Real> usual_x{-10, 10};
  Interval<Real> usual_y{-10, 10};
  Exact exact = Exact::at_edges;
  // The result and then the operands. f is the floating-point type, i is int, t is a truth value,
  // and s and u are the signed and unsigned integers of the type's size.
  std::string signature = "ffff";
  std::string judged;   // an expression of w or n, to judge instead of the first result
  std::string scalars;  // the operands that may also be scalars beside vectors
  Measure measure = Measure::ulps;
  bool only_usual = false;
  Real largest_x = HUGE_VALL;  // in size, of those that are finite
  // With fma in software its float code is huge, and a kernel of several takes a minute to compile.
  bool is_bulky = false;
};

// Functions that drivers build from the same parts, so that their failures are one oddity.
struct FunctionGroup {
  const char* name;
  const char* anchor;
  const char* advice;
  std::vector<FloatFunction> functions;
};

// Groups that share a kernel.
struct Chapter {
  const char* name;
  std::vector<FunctionGroup> groups;
  bool is_large = false;  // in double, it fills a program
};

Chapter basic_functions();
std::vector<Chapter> elementary_functions();
// The first row with this name.
FloatFunction function_named(const std::string& name);

enum class Coverage : std::uint8_t { standard, denormals, sweep };

std::vector<Tuple> float_inputs(const FloatFunction& function, const Form& form, const Type& type,
                                Coverage coverage);
// Of the scalar, and of vectors of these widths.
CheckList function_checks(const FloatFunction& function, const Type& type, Coverage coverage,
                          const std::vector<int>& widths);

}  // namespace clprobe::numeric

// A reference, as an expression of x, y, z and the point `in`.
#define CLPROBE_GIVES(...)                                    \
  [](const Point& in) -> FloatResult {                        \
    [[maybe_unused]] const Real x = in.x, y = in.y, z = in.z; \
    return __VA_ARGS__;                                       \
  }
