// The host's side of the math probes. The samples were computed with 113 digits, by libquadmath.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "catch.hpp"
#include "math/conversion_reference.hpp"
#include "math/function.hpp"
#include "math/reference.hpp"
#include "math/tolerance.hpp"
#include "math/ulp_limits.hpp"

namespace clprobe::numeric {
namespace {

struct Sample {
  const char* function;
  double x;
  double y;
  double nearest;
  double ulps_beyond;
};

std::vector<Sample> precise_samples() {
  return {
      {"sin", 0.5, 0, 0x1.eaee8744b05fp-2, -0.092},
      {"sin", 3.1415926535897931, 0, 0x1.1a62633145c07p-53, -0.121},
      {"sin", -1e+22, 0, 0x1.b453ab76bf397p-1, 0.061},
      {"sin", 1.6999999999999999e+308, 0, -0x1.30c567d277075p-1, 0.227},
      {"cos", 1.5707963267948966, 0, 0x1.1a62633145c07p-54, -0.121},
      {"cos", 5.3193726483265414e+255, 0, -0x1.14ae72e6ba22fp-61, 0.045},
      {"tan", 0.90000000000000002, 0, 0x1.4299ba9c2a138p+0, 0.029},
      {"tan", -1e+100, 0, 0x1.a5807d6f76f7dp-2, 0.200},
      {"sinpi", -0.29999999999999999, 0, -0x1.9e3779b97f4a8p-1, 0.429},
      {"sinpi", 7.0000000010000001, 0, -0x1.afc6f9597331fp-29, 0.440},
      {"cospi", 2.4999999000000002, 0, 0x1.515370f05c51ap-22, 0.203},
      {"tanpi", -1.4999998999999999, 0, -0x1.848fd6e13cd32p+21, 0.260},
      {"asin", 0.99999999989999999, 0, 0x1.921ec8003f9d8p+0, -0.401},
      {"acos", 0.99999999989999999, 0, 0x1.da88066815a95p-17, -0.135},
      {"acos", -0.29999999999999999, 0, 0x1.e0200bbc96ad8p+0, -0.098},
      {"atan", 3e-09, 0, 0x1.9c511dc3a41dfp-29, -0.022},
      {"atan2", 9.9999999999999998e-201, -3, 0x1.921fb54442d18p+1, 0.276},
      {"asinpi", 0.69999999999999996, 0, 0x1.f97b07373b692p-3, 0.055},
      {"acospi", 0.69999999999999996, 0, 0x1.03427c64624b7p-2, -0.027},
      {"atanpi", 7, 0, 0x1.d1bfae2620cf8p-2, -0.400},
      {"atan2pi", -2, -3, -0x1.a02ba43910bd7p-1, -0.373},
      {"exp", 700.10000000000002, 0, 0x1.058614179b2a5p+1010, -0.447},
      {"exp", -1.0000000000000001e-09, 0, 0x1.fffffff768fa1p-1, -0.250},
      {"exp2", -1000.3, 0, 0x1.9fdf8bcce5424p-1001, 0.054},
      {"exp10", 305.69999999999999, 0, 0x1.6d6bf65565073p+1015, -0.477},
      {"exp10", -299, 0, 0x1.ac9a7b3b7302fp-994, 0.061},
      {"expm1", 1e-10, 0, 0x1.b7cdfd9dda4e3p-34, 0.262},
      {"expm1", 0.69999999999999996, 0, 0x1.03854c24d130dp+0, 0.097},
      {"expm1", 600.5, 0, 0x1.43ab129a8811ap+866, 0.488},
      {"log", 1.0000000001, 0, 0x1.b7cdffffa18d8p-34, -0.326},
      {"log", 1.0000000000000001e+300, 0, 0x1.5963447f87fb5p+9, 0.209},
      {"log2", 0.99999990000000005, 0, -0x1.35d100a8009b2p-23, -0.199},
      {"log10", 1.0000001000000001, 0, 0x1.750e5ca0b1098p-25, -0.214},
      {"log1p", 9.9999999999999998e-13, 0, 0x1.19799812de065p-40, 0.120},
      {"log1p", 0.29999999999999999, 0, 0x1.0ca937be1b9dcp-2, -0.289},
      {"log1p", -0.99999990000000005, 0, -0x1.01e3b8440ed2fp+4, 0.178},
      {"pow", 1.3999999999999999, 2000.3, 0x1.ffbed1d492ed3p+970, -0.069},
      {"pow", -1.0000001000000001, 2000000001, -0x1.73f5202bf76a7p+288, -0.172},
      {"powr", 17.300000000000001, -19.600000000000001, 0x1.4fb6196d6ee3dp-81, 0.065},
      {"pown", 1.0000000001, -2147483648, 0x1.9d0d9a4c9ccedp-1, -0.496},
      {"rootn", -1.0000000000000001e+300, 3, -0x1.249ad2594c37dp+332, -0.008},
      {"cbrt", -9.9999999999999998e-201, 0, -0x1.73bbea4b1a818p-222, 0.140},
      {"hypot", 1.0000000000000001e+300, 3.0000000000000002e+299, 0x1.8f189cf7aa555p+996, -0.315},
      {"rsqrt", 3, 0, 0x1.279a74590331cp-1, 0.301},
      {"sinh", 1.0000000000000001e-09, 0, 0x1.12e0be826d695p-30, 0.001},
      {"sinh", 1.1000000000000001, 0, 0x1.55ecfe1b2b215p+0, -0.100},
      {"sinh", -705.5, 0, -0x1.c45e11e24d6e6p+1016, -0.361},
      {"cosh", 709.89999999999998, 0, 0x1.1fdb71f9335bap+1023, -0.036},
      {"tanh", 1.0000000000000001e-09, 0, 0x1.12e0be826d695p-30, -0.002},
      {"tanh", 0.69999999999999996, 0, 0x1.356fb17af2e91p-1, -0.251},
      {"asinh", -9.9999999999999998e-13, 0, -0x1.19799812dea11p-40, 0.000},
      {"asinh", 1.0000000000000001e+300, 0, 0x1.59bbfd8b83e44p+9, -0.308},
      {"acosh", 1.0000000001, 0, 0x1.da880667f3b17p-17, -0.209},
      {"acosh", 1.0000000000000001e+300, 0, 0x1.59bbfd8b83e44p+9, -0.308},
      {"atanh", 9.9999999999999998e-13, 0, 0x1.19799812dea11p-40, 0.000},
      {"atanh", -0.99999990000000005, 0, -0x1.0cfad9b61ff69p+3, -0.118},
      {"erf", 1.0000000000000001e-09, 0, 0x1.362a9ffc610ddp-30, -0.079},
      {"erf", 1.3, 0, 0x1.de364a1372d3ap-1, 0.200},
      {"erfc", 0.90000000000000002, 0, 0x1.9fee964dd7469p-3, -0.164},
      {"erfc", 8.6999999999999993, 0, 0x1.cc3fc5073feadp-114, 0.319},
      {"erfc", 26.100000000000001, 0, 0x1.9cb1a2526fc82p-989, 0.362},
      {"tgamma", 1.0000000000000001e-09, 0, 0x1.dcd64ffb61dccp+29, -0.458},
      {"tgamma", 4.2999999999999998, 0, 0x1.1b5ef90a0006bp+3, 0.436},
      {"tgamma", 170.30000000000001, 0, 0x1.226b0c648cea6p+1014, 0.169},
      {"tgamma", -150.69999999999999, 0, -0x1.05b7b6a5f768p-876, -0.164},
      {"tgamma", -3.0000000999999998, 0, 0x1.96e6a75c545ccp+20, -0.334},
      {"lgamma", 9.9999999999999997e+199, 0, 0x1.2c294146f779p+673, 0.225},
      {"lgamma", -7.2999999999999998, 0, -0x1.f1dccd151776dp+2, 0.175},
      {"degrees", 0.69999999999999996, 0, 0x1.40db3ac12a16p+5, 0.246},
      {"radians", 33, 0, 0x1.26e40d7653223p-1, -0.131},
  };
}

Real reference_of(const std::string& function, Real x, Real y = 0, const Type& type = f64) {
  return function_named(function).reference({x, y, 0, type}).value_or(12345);
}

bool is_identical(Real a, Real b) { return f64.encode(a) == f64.encode(b); }

bool allows(const Answer& answer, Real value) {
  return std::any_of(answer.allowed.begin(), answer.allowed.end(), [&](const auto& values) {
    return f32.decode(values.low) <= value && value <= f32.decode(values.high);
  });
}

TEST_CASE("each approximated function's reference errs by less than is allowed for it") {
  for (const auto& [function, x, y, nearest, ulps_beyond] : precise_samples()) {
    const Real error = (reference_of(function, x, y) - nearest) / f64.ulp(nearest) - ulps_beyond;
    const Real limit = ulp_limit(function, f64, false).value_or(16);
    INFO(function << " of " << x << " and " << y << " is " << static_cast<double>(error)
                  << " ulp off");
    // A host with no wider type than double judges only float by it.
    if (LDBL_MANT_DIG == DBL_MANT_DIG && std::max(std::fabs(x), std::fabs(y)) > FLT_MAX) continue;
    CHECK(std::fabs(error) < limit * host_error_share(f64));
  }
}

TEST_CASE("the references give the prescribed results at the edges") {
  constexpr double inf = HUGE_VAL;
  const std::vector<Sample> edges{{"sin", -0.0, 0, -0.0},
                                  {"sin", inf, 0, NAN},
                                  {"cos", -0.0, 0, 1},
                                  {"tan", -0.0, 0, -0.0},
                                  {"sinpi", 1, 0, 0},
                                  {"sinpi", -1, 0, -0.0},
                                  {"sinpi", 1e300, 0, 0},
                                  {"cospi", 1.5, 0, 0},
                                  {"cospi", -0.5, 0, 0},
                                  {"tanpi", 1, 0, -0.0},
                                  {"tanpi", -1, 0, 0},
                                  {"tanpi", -2, 0, -0.0},
                                  {"tanpi", 0.5, 0, inf},
                                  {"tanpi", 1.5, 0, -inf},
                                  {"tanpi", -0.5, 0, -inf},
                                  {"asin", -0.0, 0, -0.0},
                                  {"asin", 2, 0, NAN},
                                  {"acos", 1, 0, 0},
                                  {"atan", -0.0, 0, -0.0},
                                  {"atan2", -0.0, 0, -0.0},
                                  {"atanpi", -inf, 0, -0.5},
                                  {"atan2pi", -0.0, -0.0, -1},
                                  {"atan2pi", inf, -inf, 0.75},
                                  {"atan2pi", -1, inf, -0.0},
                                  {"exp", -inf, 0, 0},
                                  {"exp", 1e300, 0, inf},
                                  {"exp", -1e300, 0, 0},
                                  {"exp2", 0, 0, 1},
                                  {"exp2", 1e300, 0, inf},
                                  {"exp10", -inf, 0, 0},
                                  {"exp10", -1e300, 0, 0},
                                  {"expm1", -inf, 0, -1},
                                  {"expm1", 1e300, 0, inf},
                                  {"log", -0.0, 0, -inf},
                                  {"log", 1, 0, 0},
                                  {"log2", -1, 0, NAN},
                                  {"log10", 1, 0, 0},
                                  {"log10", -inf, 0, NAN},
                                  {"log1p", -1, 0, -inf},
                                  {"log1p", -0.0, 0, -0.0},
                                  {"log1p", inf, 0, inf},
                                  {"pow", NAN, 0, 1},
                                  {"pow", 1, NAN, 1},
                                  {"pow", -1, inf, 1},
                                  {"pow", -0.0, -3, -inf},
                                  {"pow", 0, -inf, inf},
                                  {"pow", -inf, 0.5, inf},
                                  {"pow", -2, 0.5, NAN},
                                  {"pow", 0.5, inf, 0},
                                  {"powr", 0, 0, NAN},
                                  {"powr", 1, inf, NAN},
                                  {"powr", -0.0, -3, inf},
                                  {"powr", -1, 2, NAN},
                                  {"powr", 1, NAN, NAN},
                                  {"rootn", -0.0, 3, -0.0},
                                  {"rootn", -0.0, -2, inf},
                                  {"rootn", -4, 2, NAN},
                                  {"rootn", 1, 0, NAN},
                                  {"cbrt", -0.0, 0, -0.0},
                                  {"cbrt", -inf, 0, -inf},
                                  {"sqrt", -0.0, 0, -0.0},
                                  {"hypot", NAN, -inf, inf},
                                  {"hypot", -0.1, 0, 0.1},
                                  {"sinh", -inf, 0, -inf},
                                  {"sinh", -1e300, 0, -inf},
                                  {"cosh", -inf, 0, inf},
                                  {"cosh", 0, 0, 1},
                                  {"tanh", -inf, 0, -1},
                                  {"tanh", 1e300, 0, 1},
                                  {"asinh", -0.0, 0, -0.0},
                                  {"acosh", 1, 0, 0},
                                  {"acosh", inf, 0, inf},
                                  {"atanh", -1, 0, -inf},
                                  {"atanh", -0.0, 0, -0.0},
                                  {"erf", -inf, 0, -1},
                                  {"erf", NAN, 0, NAN},
                                  {"erfc", -inf, 0, 2},
                                  {"erfc", inf, 0, 0},
                                  {"erfc", 1e300, 0, 0},
                                  {"erfc", NAN, 0, NAN},
                                  {"tgamma", -0.0, 0, -inf},
                                  {"tgamma", -2, 0, NAN},
                                  {"tgamma", -inf, 0, NAN},
                                  {"tgamma", -2000.5, 0, -0.0},
                                  {"lgamma", -3, 0, inf},
                                  {"lgamma", 2, 0, 0},
                                  {"lgamma", NAN, 0, NAN},
                                  {"fmod", -4, 2, -0.0},
                                  {"fmod", 3, inf, 3},
                                  {"fmod", 1e308, 3e-308, 0x0.3f011c69b5e90p-1022},
                                  {"remainder", 5, 2, 1},
                                  {"remainder", 7, 2, -1},
                                  {"remainder", -4, 2, -0.0},
                                  {"remainder", 3, inf, 3},
                                  {"floor", -0.0, 0, -0.0},
                                  {"ceil", -0.5, 0, -0.0},
                                  {"trunc", -0.5, 0, -0.0},
                                  {"rint", -0.5, 0, -0.0},
                                  {"rint", 2.5, 0, 2},
                                  {"round", -2.5, 0, -3},
                                  {"round", 0.49999999999999994, 0, 0},
                                  {"fract", -1e-30, 0, 0x1.fffffffffffffp-1},
                                  {"fract", -inf, 0, -0.0},
                                  {"fract", -2, 0, 0},
                                  {"modf", -2, 0, -0.0},
                                  {"frexp", -12, 0, -0.75},
                                  {"ldexp", 3, -1075, 0x1p-1073},
                                  {"ldexp", 1, 2147483647, inf},
                                  {"logb", 0x1p-1070, 0, -1070},
                                  {"fdim", 1, NAN, NAN},
                                  {"fmax", NAN, -1, -1},
                                  {"maxmag", -2, 2, 2},
                                  {"minmag", -3, 2, 2}};
  for (const auto& edge : edges) {
    const Real result = reference_of(edge.function, edge.x, edge.y);
    INFO(edge.function << " of " << edge.x << " and " << edge.y << " gives "
                       << static_cast<double>(result));
    CHECK(is_identical(result, edge.nearest));
  }
}

TEST_CASE("the reference for fma rounds once") {
  using float_reference::fma;
  CHECK(fma(1 + 0x1p-52, 1 + 0x1p-52, -1 - 0x1p-51, f64) == 0x1p-104);
  // The product is a tie, which z breaks from far below.
  CHECK(fma(1 + 0x1p-12, 1 + 0x1p-12, 0, f32) == 1 + 0x1p-11);
  CHECK(fma(1 + 0x1p-12, 1 + 0x1p-12, 0x1p-120, f32) == 1 + 0x1p-11 + 0x1p-23);
  CHECK(fma(DBL_MAX, -2, DBL_MAX, f64) == -DBL_MAX);
  CHECK(fma(0x1p-1074, 1.5, 0, f64) == 0x1p-1073);
  CHECK(is_identical(fma(0x1p-1074, -0x1p-1074, 0, f64), -0.0));
  CHECK(is_identical(fma(-1, 1, 1, f32), 0));
  CHECK(std::isinf(fma(DBL_MAX, DBL_MAX, -HUGE_VAL, f64)));
}

TEST_CASE("remquo keeps the sign and seven bits of the quotient") {
  CHECK(float_reference::remquo(1000, -3).quotient == -(333 % 128));
  CHECK(float_reference::remquo(7, 2).quotient == 4);
  CHECK(float_reference::remquo(127.75, 1).quotient == 0);
}

TEST_CASE("nextafter steps in the type that it is given") {
  CHECK(float_reference::nextafter(1, 0, f16) == 1 - 0x1p-11);
  CHECK(float_reference::nextafter(0, -1, f32) == -0x1p-149);
  CHECK(float_reference::nextafter(-HUGE_VAL, 0, f64) == -DBL_MAX);
}

TEST_CASE("every half survives decoding and encoding") {
  int changed = 0;
  for (Bits bits = 0; bits <= 0xFFFF; ++bits) {
    if (!std::isnan(f16.decode(bits)) && f16.encode(f16.decode(bits)) != bits) ++changed;
  }
  CHECK(changed == 0);
}

TEST_CASE("rounding to a type follows the mode, also at overflow and underflow") {
  CHECK(f16.round(2049) == 2048);
  CHECK(f16.round(2051) == 2052);
  CHECK(f16.round(65519) == 65504);
  CHECK(std::isinf(f16.round(65520)));
  CHECK(f16.round(1e9, Rounding::toward_zero) == 65504);
  CHECK(f16.round(-1e9, Rounding::up) == -65504);
  CHECK(f16.round(1e-20, Rounding::up) == 0x1p-24);
  CHECK(is_identical(f16.round(-1e-20), -0.0));
}

TEST_CASE("integers round to floats without passing through a host's float") {
  using enum Rounding;
  CHECK(integer_to_float(u64.highest(), u64, f32, nearest_even) == 0x1p64);
  CHECK(integer_to_float(u64.highest(), u64, f64, toward_zero) == 0x1.fffffffffffffp63);
  CHECK(integer_to_float(0x1000001, i32, f32, nearest_even) == 0x1p24);
  CHECK(integer_to_float(0x1000003, i32, f32, nearest_even) == 0x1000004);
  CHECK(integer_to_float(0x8000008000000001, u64, f32, nearest_even) == 0x1.000002p63);
  CHECK(integer_to_float(i32.encode(-0x1000001), i32, f32, down) == -0x1000002);
  CHECK(integer_to_float(100000, i32, f16, down) == 65504);
  CHECK(is_identical(integer_to_float(0, i32, f32, down), 0));
}

TEST_CASE("floats saturate after they are rounded") {
  using enum Rounding;
  CHECK(float_to_saturated(NAN, i32, toward_zero) == 0);
  CHECK(float_to_saturated(0x1p63, i64, toward_zero) == i64.highest());
  CHECK(float_to_saturated(0x1p63, u64, toward_zero) == 0x8000000000000000);
  CHECK(float_to_saturated(255.5, u8, nearest_even) == 255);
  CHECK(float_to_saturated(-0.5, u8, down) == 0);
  CHECK(float_to_saturated(-2.5, i8, nearest_even) == i8.encode(-2));
  CHECK(!float_to_integer(-128.5, i8, down));
}

TEST_CASE("a tolerance allows its limit and no more") {
  const auto answer = within(1.5, f32, {.ulps = 2.5});
  CHECK(allows(answer, 1.5 + 2 * f32.epsilon()));
  CHECK(!allows(answer, 1.5 + 3 * f32.epsilon()));
  CHECK(!allows(answer, 1.5 - 3 * f32.epsilon()));
  CHECK(allows(within(FLT_MAX, f32, {.ulps = 1}), HUGE_VAL));
  CHECK(!allows(within(FLT_MAX, f32, {}), HUGE_VAL));
  CHECK(allows(within(1e-40, f32, {.may_flush = true}), 0));
  CHECK(!allows(within(1e-40, f32, {}), 0));
  CHECK(allows(within(1e39, f32, {.may_round_inward = true}), FLT_MAX));
  CHECK(allows(within(2 - 1e-10, f32, {.may_round_inward = true}), 2 - f32.epsilon()));
}

TEST_CASE("the limit depends on the type, the profile and the width") {
  CHECK(ulp_limit("divide", f32, false) == 2.5);
  CHECK(ulp_limit("divide", f32, true) == 3);
  CHECK(ulp_limit("divide", f64, true) == 0);
  CHECK(ulp_limit("pow", f16, true) == 5);
  CHECK(ulp_limit("length", f32, false, 4) == 4.75);
  CHECK(ulp_limit("dot", f32, false, 3) == 5);
  CHECK(ulp_limit("floor", f32, false) == 0);
  CHECK(!ulp_limit("length", f32, true));
  CHECK(!ulp_limit("native_sin", f32, false));
}

}  // namespace
}  // namespace clprobe::numeric
