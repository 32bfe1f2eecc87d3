#include "math/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/ulp_limits.hpp"

namespace clprobe::numeric {
namespace {

Interval<Real> values_within(Real exact, const Type& type, const Tolerance& tolerance) {
  const Real margin = tolerance.ulps * type.ulp(exact) + tolerance.absolute;
  Interval<Real> values{type.round(exact), type.round(exact)};
  if (margin > 0) {
    values = {type.round_unbounded(exact - margin, Rounding::up),
              type.round_unbounded(exact + margin, Rounding::down)};
  }
  if (tolerance.may_round_inward) {
    // The reference may itself have been rounded outward.
    const Real inward = exact - std::copysign(std::min(type.ulp(exact), std::fabs(exact)), exact);
    const Real rounded = type.round(inward, Rounding::toward_zero);
    values = {std::min(values.low, rounded), std::max(values.high, rounded)};
  }
  if (margin > 0 || tolerance.any_zero) {
    if (values.low == 0) values.low = -0.0L;
    if (values.high == 0) values.high = 0;
  }
  return values;
}

}  // namespace

Answer within(Real exact, const Type& type, const Tolerance& tolerance) {
  if (!std::isfinite(exact)) return exactly(type.encode(exact));
  const auto [low, high] = values_within(exact, type, tolerance);
  Answer answer{{{type.encode(low), type.encode(high)}}};
  const Real least = std::min(std::fabs(low), std::fabs(high));
  const Real most = std::max(std::fabs(low), std::fabs(high));
  if (least <= type.smallest_normal() && tolerance.may_flush) {
    if (exact != 0) answer.allowed.push_back({type.encode(-0.0L), type.encode(0)});
  } else if (tolerance.ulps > 0 && tolerance.absolute == 0 && most <= type.largest()) {
    answer.exact = exact;
  }
  return answer;
}

Real host_error_share(const Type& type) {
  return std::ldexp(Real{128}, type.digits() - std::numeric_limits<Real>::digits);
}

const char* fp_config_of(const Type& type) {
  if (type == f16) return "CL_DEVICE_HALF_FP_CONFIG";
  return type == f32 ? "CL_DEVICE_SINGLE_FP_CONFIG" : "CL_DEVICE_DOUBLE_FP_CONFIG";
}

Tolerance basic_tolerance(const Claims& claims, const Type& type) {
  // Whether denormals are kept is for their own probes to judge.
  return {.may_flush = true,
          .any_zero = claims.is_embedded(),
          .may_round_inward =
              type != f64 && !claims.lists(fp_config_of(type), "CL_FP_ROUND_TO_NEAREST")};
}

std::optional<Tolerance> function_tolerance(const Claims& claims, std::string_view function,
                                            const Shape& shape) {
  const auto& type = shape.type;
  const auto limit = ulp_limit(function, type, claims.is_embedded(), shape.width);
  auto tolerance = basic_tolerance(claims, type);
  tolerance.is_only_advisable = !limit;
  tolerance.ulps = limit.value_or(std::ldexp(Real{1}, type.digits() * 2 / 3));
  const Real own_share = host_error_share(type);
  if (tolerance.ulps > 0 && own_share > 1) return std::nullopt;
  tolerance.ulps *= 1 + own_share;
  return tolerance;
}

}  // namespace clprobe::numeric
