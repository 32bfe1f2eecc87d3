// The operators, and the functions that take a few instructions.
#include <algorithm>
#include <climits>
#include <cmath>
#include <functional>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "math/function.hpp"
#include "math/reference.hpp"

namespace clprobe::numeric {
namespace {

// For double, a wider result would be rounded twice, which can give the wrong neighbour.
template <class Operation>
FloatResult rounded_once(const Point& in) {
  if (in.type != f64) return Operation()(in.x, in.y);
  return Operation()(static_cast<double>(in.x), static_cast<double>(in.y));
}

FloatResult quotient_of(Real x, Real y, const Type& type) {
  return rounded_once<std::divides<>>({x, y, 0, type});
}

FloatResult square_root(const Point& in) {
  if (in.type != f64) return std::sqrt(in.x);
#ifdef __SSE2__
  // MinGW's library takes the root in a wider type, and so rounds twice.
  const auto operand = _mm_set_sd(static_cast<double>(in.x));
  return _mm_cvtsd_f64(_mm_sqrt_sd(operand, operand));
#else
  return std::sqrt(static_cast<double>(in.x));
#endif
}

FloatResult fused_product(const Point& in) {
  return float_reference::fma(in.x, in.y, in.z, in.type);
}

FloatResult positive_difference(const Point& in) {
  return in.x <= in.y ? 0 : rounded_once<std::minus<>>(in);
}

FloatResult fraction_above_floor(const Point& in) {
  if (in.x == 0 || std::isnan(in.x)) return in.x;
  if (std::isinf(in.x)) return std::copysign(Real{0}, in.x);
  return std::min(float_reference::fma(std::floor(in.x), -1, in.x, in.type),
                  1 - in.type.epsilon() / 2);
}

int frexp_exponent(Real x) { return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1; }

// No further than matters, so that the host neither overflows nor underflows.
FloatResult scaled(const Point& in) {
  const Real reach = 3 * in.type.max_exponent();
  return std::ldexp(in.x, static_cast<int>(std::clamp(in.y, -reach, reach)));
}

FloatResult neighbour(const Point& in) {
  // A device that flushes denormals may step over them.
  if (in.x == 0 && in.y != 0 && !in.keeps_denormals) return {};
  return float_reference::nextafter(in.x, in.y, in.type);
}

Real larger_in_size(Real x, Real y, bool wants_larger) {
  if (!std::islessgreater(std::fabs(x), std::fabs(y))) {
    return wants_larger ? std::fmax(x, y) : std::fmin(x, y);
  }
  return (std::fabs(x) > std::fabs(y)) == wants_larger ? x : y;
}

FloatResult if_finite(const Point& in, Real result) {
  return std::isfinite(in.x) && std::isfinite(in.y) ? result : FloatResult();
}

FloatResult smooth_step(const Point& in) {
  if (in.x >= in.y) return {};
  const Real t = std::clamp((in.z - in.x) / (in.y - in.x), Real{0}, Real{1});
  return t * t * (3 - 2 * t);
}

FloatResult bits_chosen(const Point& in) {
  const auto mask = in.type.encode(in.z);
  return in.type.decode((in.type.encode(in.x) & ~mask) | (in.type.encode(in.y) & mask));
}

FloatFunction predicate(const char* name, const char* expression,
                        FloatResult (*reference)(const Point&)) {
  return {.name = name, .expression = expression, .reference = reference, .signature = "tff"};
}

std::vector<FloatFunction> arithmetic_rows() {
  return {{"add", "x + y", rounded_once<std::plus<>>},
          {"add", "x - y", rounded_once<std::minus<>>},
          {"add", "-(x)", CLPROBE_GIVES(-x)},
          {"multiply", "x * y", rounded_once<std::multiplies<>>},
          {"divide", "x / y", rounded_once<std::divides<>>},
          {"recip", "1 / x", CLPROBE_GIVES(quotient_of(1, x, in.type))},
          {"sqrt", "sqrt(x)", square_root, {0, 100}},
          {.name = "rsqrt",
           .expression = "rsqrt(x)",
           .reference = CLPROBE_GIVES(x == 0 && std::signbit(x) ? FloatResult() : 1 / std::sqrt(x)),
           .usual_x = {0, 100},
           .exact = Exact::nowhere}};
}

// Each is wrong if the compiler treats floating-point values as real numbers.
std::vector<FloatFunction> algebra_rows() {
  return {{"algebra", "x + 0", CLPROBE_GIVES(x + 0)},
          {"algebra", "0 - x", CLPROBE_GIVES(x == 0 ? 0 : -x)},
          {"algebra", "x * 0", CLPROBE_GIVES(x * 0)},
          {"algebra", "x - x", CLPROBE_GIVES(std::isfinite(x) ? 0 : NAN)},
          predicate("algebra", "x != x", CLPROBE_GIVES(std::isnan(x))),
          predicate("algebra", "!(x < y)", CLPROBE_GIVES(!std::isless(x, y)))};
}

std::vector<FloatFunction> part_rows() {
  return {
      {"fabs", "fabs(x)", CLPROBE_GIVES(std::fabs(x))},
      {"copysign", "copysign(x, y)", CLPROBE_GIVES(std::copysign(x, y))},
      {"fract", "fract(x, &w)", fraction_above_floor},
      {.name = "fract",
       .expression = "fract(x, &w)",
       .reference = CLPROBE_GIVES(std::floor(x)),
       .judged = "w"},
      {"modf", "modf(x, &w)",
       CLPROBE_GIVES(std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x))},
      {.name = "modf",
       .expression = "modf(x, &w)",
       .reference = CLPROBE_GIVES(std::trunc(x)),
       .judged = "w"},
      {"frexp", "frexp(x, &n)", CLPROBE_GIVES(std::ldexp(x, -frexp_exponent(x)))},
      {.name = "frexp",
       .expression = "frexp(x, &n)",
       .reference = CLPROBE_GIVES(frexp_exponent(x)),
       .signature = "if",
       .judged = "n"},
      {.name = "ldexp",
       .expression = "ldexp(x, y)",
       .reference = scaled,
       .usual_y = {-150, 150},
       .signature = "ffi",
       .scalars = "y"},
      {.name = "ilogb",
       .expression = "ilogb(x)",
       .reference = CLPROBE_GIVES(x == 0 || std::isnan(x) ? FloatResult()
                                  : std::isinf(x)         ? INT_MAX
                                                          : std::ilogb(x)),
       .signature = "if"},
      {.name = "ilogb",
       .expression = "ilogb(x) ^ FP_ILOGB0",
       .reference = CLPROBE_GIVES(x == 0 ? 0 : FloatResult()),
       .signature = "if"},
      {.name = "ilogb",
       .expression = "ilogb(x) ^ FP_ILOGBNAN",
       .reference = CLPROBE_GIVES(std::isnan(x) ? 0 : FloatResult()),
       .signature = "if"},
      {"logb", "logb(x)",
       CLPROBE_GIVES(x == 0             ? -HUGE_VALL
                     : std::isfinite(x) ? std::ilogb(x)
                                        : std::fabs(x))},
      {"nextafter", "nextafter(x, y)", neighbour},
      {.name = "nan", .expression = "nan(x)", .reference = CLPROBE_GIVES(NAN), .signature = "fu"}};
}

// Which of two zeros these give is left open.
FloatFunction choice(const char* name, const char* expression, const char* scalars,
                     FloatResult (*reference)(const Point&)) {
  return {.name = name,
          .expression = expression,
          .reference = reference,
          .exact = Exact::nowhere,
          .scalars = scalars};
}

std::vector<FloatFunction> extreme_rows() {
  return {choice("fmax", "fmax(x, y)", "y", CLPROBE_GIVES(std::fmax(x, y))),
          choice("fmin", "fmin(x, y)", "y", CLPROBE_GIVES(std::fmin(x, y))),
          choice("maxmag", "maxmag(x, y)", "", CLPROBE_GIVES(larger_in_size(x, y, true))),
          choice("minmag", "minmag(x, y)", "", CLPROBE_GIVES(larger_in_size(x, y, false))),
          choice("max", "max(x, y)", "y", CLPROBE_GIVES(if_finite(in, std::max(x, y)))),
          choice("min", "min(x, y)", "y", CLPROBE_GIVES(if_finite(in, std::min(x, y)))),
          choice("clamp", "clamp(x, y, z)", "yz",
                 CLPROBE_GIVES(y <= z ? std::fmin(std::fmax(x, y), z) : FloatResult())),
          {"fdim", "fdim(x, y)", positive_difference}};
}

std::vector<FloatFunction> common_rows() {
  using float_reference::pi;
  return {choice("degrees", "degrees(x)", "", CLPROBE_GIVES(x * (180 / pi))),
          choice("radians", "radians(x)", "", CLPROBE_GIVES(x * (pi / 180))),
          {"sign", "sign(x)",
           CLPROBE_GIVES(std::isnan(x) ? 0
                         : x == 0      ? x
                                       : std::copysign(Real{1}, x))},
          choice("step", "step(x, y)", "x", CLPROBE_GIVES(std::isless(y, x) ? 0 : 1)),
          {.name = "mix",
           .expression = "mix(x, y, z)",
           .reference = CLPROBE_GIVES(x + (y - x) * z),
           .usual_x = {-1, 1},
           .usual_y = {0, 1},
           .exact = Exact::nowhere,
           .scalars = "z",
           .measure = Measure::absolute,
           .only_usual = true},
          {.name = "smoothstep",
           .expression = "smoothstep(x, y, z)",
           .reference = smooth_step,
           .usual_x = {-4, 1},
           .usual_y = {-2, 4},
           .exact = Exact::nowhere,
           .scalars = "xy",
           .measure = Measure::absolute,
           .only_usual = true}};
}

std::vector<FloatFunction> relational_rows() {
  return {predicate("compare", "x == y", CLPROBE_GIVES(x == y)),
          predicate("compare", "x != y", CLPROBE_GIVES(x != y)),
          predicate("compare", "x < y", CLPROBE_GIVES(x < y)),
          predicate("compare", "x <= y", CLPROBE_GIVES(x <= y)),
          predicate("compare", "x > y", CLPROBE_GIVES(x > y)),
          predicate("compare", "x >= y", CLPROBE_GIVES(x >= y)),
          predicate("isequal", "isequal(x, y)", CLPROBE_GIVES(x == y)),
          predicate("isequal", "isnotequal(x, y)", CLPROBE_GIVES(x != y)),
          predicate("isless", "isless(x, y)", CLPROBE_GIVES(x < y)),
          predicate("isless", "islessequal(x, y)", CLPROBE_GIVES(x <= y)),
          predicate("isless", "isgreater(x, y)", CLPROBE_GIVES(x > y)),
          predicate("isless", "isgreaterequal(x, y)", CLPROBE_GIVES(x >= y)),
          predicate("isless", "islessgreater(x, y)", CLPROBE_GIVES(std::islessgreater(x, y))),
          predicate("isordered", "isordered(x, y)", CLPROBE_GIVES(!std::isunordered(x, y))),
          predicate("isordered", "isunordered(x, y)", CLPROBE_GIVES(std::isunordered(x, y))),
          predicate("isnan", "isnan(x)", CLPROBE_GIVES(std::isnan(x))),
          predicate("isfinite", "isfinite(x)", CLPROBE_GIVES(std::isfinite(x))),
          predicate("isfinite", "isinf(x)", CLPROBE_GIVES(std::isinf(x))),
          predicate("isnormal", "isnormal(x)",
                    CLPROBE_GIVES(std::isfinite(x) && std::fabs(x) >= in.type.smallest_normal())),
          predicate("signbit", "signbit(x)", CLPROBE_GIVES(std::signbit(x))),
          {.name = "select",
           .expression = "select(x, y, z)",
           .reference = CLPROBE_GIVES((in.in_vector ? z < 0 : z != 0) ? y : x),
           .signature = "fffs"},
          {.name = "bitselect",
           .expression = "bitselect(x, y, z)",
           .reference = bits_chosen,
           .only_usual = true}};
}

}  // namespace

Chapter basic_functions() {
  constexpr auto by_hand = "Write it out with comparisons and arithmetic.";
  return {"basics",
          {{"arithmetic", "relative-error-as-ulps",
            "Allow for the error, or compute in a wider type.", arithmetic_rows()},
           {"algebra", "inf-nan-and-denormalized-numbers",
            "Test for NaN, infinity and -0 by their bits.", algebra_rows()},
           {"fused",
            "relative-error-as-ulps",
            "Do not rely on a single rounding: split the product into exact halves.",
            {{.name = "fma",
              .expression = "fma(x, y, z)",
              .reference = fused_product,
              .is_bulky = true},
             {.name = "mad",
              .expression = "mad(x, y, z)",
              .reference = fused_product,
              .usual_x = {-2, 2},
              .usual_y = {-2, 2},
              .exact = Exact::nowhere,
              .measure = Measure::fused_or_not,
              .only_usual = true}}},
           {"rounding",
            "math-functions",
            by_hand,
            {{"floor", "floor(x)", CLPROBE_GIVES(std::floor(x))},
             {"ceil", "ceil(x)", CLPROBE_GIVES(std::ceil(x))},
             {"trunc", "trunc(x)", CLPROBE_GIVES(std::trunc(x))},
             {"rint", "rint(x)", CLPROBE_GIVES(std::rint(x))},
             {"round", "round(x)",
              CLPROBE_GIVES(std::copysign(
                  std::trunc(x) + std::trunc(std::isinf(x) ? 0 : 2 * (x - std::trunc(x))), x))}}},
           {"parts", "math-functions",
            "Take the number apart by its bits, with as_uint() or as_ulong().", part_rows()},
           {"extremes", "math-functions", by_hand, extreme_rows()},
           {"common", "common-functions", by_hand, common_rows()},
           {"relational", "relational-functions",
            "Work on the bits instead, with as_uint() or as_ulong().", relational_rows()}}};
}

}  // namespace clprobe::numeric
