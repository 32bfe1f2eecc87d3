// The functions that a driver approximates, or computes in a loop.
#include <cmath>

#include "math/function.hpp"
#include "math/reference.hpp"

namespace clprobe::numeric {
namespace {

namespace host = float_reference;

constexpr Interval<Real> usual_second{-10, 10};

FloatResult log_gamma(const Point& in) {
  if (in.x == 1 || in.x == 2) return 0;
  if (std::isinf(in.x) || (in.x <= 0 && in.x == std::trunc(in.x))) return HUGE_VALL;
  return std::lgamma(in.x);
}

// At the poles the function has no sign.
FloatResult gamma_sign(const Point& in) {
  if (!std::isfinite(in.x) || (in.x <= 0 && in.x == std::trunc(in.x))) return {};
  return in.x > 0 || host::sinpi(in.x) > 0 ? 1 : -1;
}

FloatResult hypotenuse(const Point& in) {
  if (std::isinf(in.x) || std::isinf(in.y)) return HUGE_VALL;
  return std::sqrt(in.x * in.x + in.y * in.y);
}

FloatResult truncated_remainder(const Point& in) {
  if (!std::isfinite(in.x) || std::isnan(in.y) || in.y == 0) return NAN;
  return std::isinf(in.y) ? in.x : std::copysign(std::fmod(in.x, in.y), in.x);
}

FloatFunction unary(const std::string& name, FloatResult (*reference)(const Point&),
                    Interval<Real> usual = {-10, 10}, Exact exact = Exact::at_edges) {
  return {name, name + "(x)", reference, usual, usual_second, exact};
}

FloatFunction of_radians(const std::string& name, FloatResult (*reference)(const Point&)) {
  auto function = unary(name, reference);
  function.is_bulky = true;
  return function;
}

FloatFunction power(const std::string& name, FloatResult (*reference)(const Point&), Exact exact,
                    const char* signature) {
  return {name, name + "(x, y)", reference, {-2, 20}, {-20, 20}, exact, signature};
}

Chapter circular_functions() {
  using enum Exact;
  return {"angles",
          {{"trigonometry",
            "relative-error-as-ulps",
            "Bring your own approximation, if your operands are affected.",
            {of_radians("sin", CLPROBE_GIVES(host::sin(x))),
             of_radians("cos", CLPROBE_GIVES(host::cos(x))),
             of_radians("tan", CLPROBE_GIVES(host::tan(x))),
             {"sincos", "sincos(x, &w)", CLPROBE_GIVES(host::sin(x))},
             {.name = "sincos",
              .expression = "sincos(x, &w)",
              .reference = CLPROBE_GIVES(host::cos(x)),
              .judged = "w"}}},
           {"half-turns",
            "additional-requirements-beyond-c99-tc2",
            "Treat multiples of 0.5 apart, and do not rely on the sign of a zero.",
            {unary("sinpi", CLPROBE_GIVES(host::sinpi(x)), {-4, 4}, at_roots),
             unary("cospi", CLPROBE_GIVES(host::cospi(x)), {-4, 4}, at_roots),
             unary("tanpi", CLPROBE_GIVES(host::tanpi(x)), {-4, 4}, at_roots)}}}};
}

Chapter inverse_circular_functions() {
  using enum Exact;
  return {"inverses",
          {{"arcs",
            "relative-error-as-ulps",
            "Treat zeros, infinities and the ends of the range apart, and allow for the error.",
            {unary("asin", CLPROBE_GIVES(host::asin(x)), {-1, 1}),
             unary("acos", CLPROBE_GIVES(host::acos(x)), {-1, 1}, at_roots),
             unary("atan", CLPROBE_GIVES(std::atan(x)), {-10, 10}),
             {"atan2", "atan2(x, y)", CLPROBE_GIVES(std::atan2(x, y))},
             unary("asinpi", CLPROBE_GIVES(host::asin(x) / host::pi), {-1, 1}),
             unary("acospi", CLPROBE_GIVES(host::acos(x) / host::pi), {-1, 1}, only_at_roots),
             unary("atanpi",
                   CLPROBE_GIVES(std::isinf(x) ? host::atan2pi(x, 1) : std::atan(x) / host::pi)),
             {"atan2pi", "atan2pi(x, y)", CLPROBE_GIVES(host::atan2pi(x, y))}}}}};
}

Chapter growth_functions() {
  using enum Exact;
  constexpr auto at_the_ends =
      "Treat zeros, infinities and extreme operands apart, and allow for the error.";
  constexpr Interval<Real> positive{0, 100};
  return {"growth",
          {{"exponentials",
            "relative-error-as-ulps",
            at_the_ends,
            {unary("exp", CLPROBE_GIVES(std::exp(x)), {-80, 80}),
             unary("exp2", CLPROBE_GIVES(host::pow(2, x)), {-120, 120}),
             unary("exp10", CLPROBE_GIVES(host::pow(10, x)), {-35, 35}, at_infinity),
             unary("expm1", CLPROBE_GIVES(x == 0 ? x : std::expm1(x)), {-2, 2})}},
           {"logarithms",
            "relative-error-as-ulps",
            "Treat zero and operands close to 1 apart, and allow for the error.",
            {unary("log", CLPROBE_GIVES(std::log(x)), positive, at_roots),
             unary("log2", CLPROBE_GIVES(std::log2(x)), positive, at_roots),
             unary("log10", CLPROBE_GIVES(std::log10(x)), positive, at_roots),
             unary("log1p", CLPROBE_GIVES(std::log1p(x)), {-1, 2})}},
           {"powers",
            "relative-error-as-ulps",
            at_the_ends,
            {power("pow", CLPROBE_GIVES(host::pow(x, y)), at_edges_or_1, "fff"),
             power("powr", CLPROBE_GIVES(host::powr(x, y)), at_edges_or_1, "fff"),
             power("pown", CLPROBE_GIVES(host::pow(x, y)), at_zeros, "ffi"),
             power("rootn", CLPROBE_GIVES(host::rootn(x, y)), at_zeros, "ffi"),
             unary("cbrt", CLPROBE_GIVES(std::cbrt(x)), {-100, 100}),
             {"hypot", "hypot(x, y)", hypotenuse}}},
           {"hyperbolic",
            "relative-error-as-ulps",
            at_the_ends,
            {unary("sinh", CLPROBE_GIVES(x == 0 ? x : std::sinh(x))),
             unary("cosh", CLPROBE_GIVES(std::cosh(x))),
             unary("tanh", CLPROBE_GIVES(x == 0 ? x : std::tanh(x))),
             unary("asinh", CLPROBE_GIVES(host::asinh(x))),
             unary("acosh", CLPROBE_GIVES(host::acosh(x)), {1, 10}, at_roots),
             unary("atanh", CLPROBE_GIVES(host::atanh(x)), {-1, 1})}}},
          true};
}

Chapter special_functions() {
  using enum Exact;
  constexpr auto own_series = "Bring your own approximation, if your operands are affected.";
  return {
      "special",
      {{"remainders",
        "math-functions",
        "Compute the remainder yourself where x / y is large, or y is zero or infinite.",
        {{"fmod", "fmod(x, y)", truncated_remainder, {-1000, 1000}},
         {"remainder",
          "remainder(x, y)",
          CLPROBE_GIVES(host::remquo(x, y).remainder),
          {-1000, 1000}},
         {"remquo", "remquo(x, y, &n)", CLPROBE_GIVES(host::remquo(x, y).remainder), {-1000, 1000}},
         {.name = "remquo",
          .expression = "remquo(x, y, &n)",
          .reference = CLPROBE_GIVES(host::remquo(x, y).quotient),
          .usual_x = {-1000, 1000},
          .signature = "iff",
          .judged = "n % 128"}}},
       {"error-functions",
        "relative-error-as-ulps",
        own_series,
        {unary("erf", CLPROBE_GIVES(x == 0 ? x : std::erf(x)), {-4, 4}),
         unary("erfc", CLPROBE_GIVES(std::erfc(x)), {-3, 9}, at_infinity)}},
       {"gamma",
        "relative-error-as-ulps",
        own_series,
        {unary("tgamma", CLPROBE_GIVES(host::tgamma(x)), {-10, 30}),
         {.name = "lgamma",
          .expression = "lgamma(x)",
          .reference = log_gamma,
          .usual_x = {-10, 30},
          .exact = at_roots,
          .measure = Measure::ulps_of_at_least_1},
         {.name = "lgamma_r",
          .expression = "lgamma_r(x, &n)",
          .reference = gamma_sign,
          .signature = "if",
          .judged = "n"},
         {.name = "lgamma_r",
          .expression = "lgamma_r(x, &n)",
          .reference =
              CLPROBE_GIVES(x == 1 || x == 2 || std::isinf(x) ? log_gamma(in) : FloatResult())}}}},
      true};
}

}  // namespace

std::vector<Chapter> elementary_functions() {
  return {circular_functions(), inverse_circular_functions(), growth_functions(),
          special_functions()};
}

}  // namespace clprobe::numeric
