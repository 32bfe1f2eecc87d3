// From a row of the tables of functions to its forms, and to the results that each may give.
#include <algorithm>
#include <cmath>

#include "math/function.hpp"
#include "math/tolerance.hpp"

namespace clprobe::numeric {
namespace {

Shape shape_for(char letter, const Shape& shape) {
  if (letter == 'f') return shape;
  if (letter == 'i' || (letter == 't' && shape.width == 1)) return {i32, shape.width};
  return {integer_type(shape.type.bits, letter != 'u'), shape.width};
}

Form form_of(const FloatFunction& function, const Shape& shape) {
  Form form{.expression = function.expression, .result = shape_for(function.signature[0], shape)};
  for (std::size_t k = 0; k < arity_of(function.expression); ++k) {
    form.operands.push_back(shape_for(function.signature[k + 1], shape));
  }
  if (text::contains_word(function.expression, "w")) form.setup = shape.name() + " w;";
  if (text::contains_word(function.expression, "n")) form.setup = "int" + shape.suffix() + " n;";
  if (!function.judged.empty()) {
    form.setup += " " + function.expression + ";";
    form.expression = function.judged;
    form.wording = function.judged + " after " + function.expression;
  }
  return form;
}

// What one device may give for one form.
class FunctionOracle {
 public:
  FunctionOracle(const Claims& claims, FloatFunction function, Form form, const Type& type,
                 Coverage coverage, const Tolerance& tolerance)
      : function_(std::move(function)),
        form_(std::move(form)),
        type_(type),
        wants_denormals_(coverage == Coverage::denormals),
        has_infinities_(type == f64 || claims.lists(fp_config_of(type), "CL_FP_INF_NAN")),
        tolerance_(tolerance) {
    tolerance_.may_flush = !wants_denormals_;
  }

  Answer operator()(const Tuple& input) const {
    std::vector<Real> values;
    for (std::size_t k = 0; k < form_.operands.size(); ++k) {
      values.push_back(form_.operands[k].type.decode(input[k]));
    }
    const auto any = [&](auto holds) { return std::any_of(values.begin(), values.end(), holds); };
    const bool takes_denormal = any([&](Real value) { return type_.is_denormal(value); });
    const bool is_finite = !any([](Real value) { return !std::isfinite(value); });
    const bool is_at_edge = !is_finite || any([](Real value) { return value == 0; });
    values.resize(3);
    const Point point{values[0],       values[1], values[2], type_, form_.result.width > 1,
                      wants_denormals_};
    const auto exact = function_.reference(point);
    if (!exact || (is_finite && std::fabs(point.x) > function_.largest_x)) return {};

    const Real rounded = type_.round(*exact);
    if (!has_infinities_ && !(is_finite && std::isfinite(rounded))) return {};
    if (wants_denormals_ ? !takes_denormal && !type_.is_denormal(rounded) : takes_denormal)
      return {};
    if (form_.result.type.is_float()) return float_answer(point, *exact, is_at_edge);
    const bool is_mask = function_.signature[0] == 't' && point.in_vector;
    return exactly(form_.result.type.encode(is_mask ? -*exact : *exact));
  }

 private:
  bool must_be_exact(const Point& point, Real exact, bool is_at_edge) const {
    if (function_.exact == Exact::nowhere || type_.round(exact) != exact) return false;
    if (function_.exact == Exact::at_infinity) return std::isinf(point.x);
    if (function_.exact == Exact::at_zeros) return point.x == 0 || point.y == 0;
    if (function_.exact == Exact::only_at_roots) return exact == 0;
    return is_at_edge || (function_.exact == Exact::at_edges_or_1 && point.x == 1) ||
           (function_.exact == Exact::at_roots && exact == 0);
  }

  Answer float_answer(const Point& point, Real exact, bool is_at_edge) const {
    auto tolerance = tolerance_;
    tolerance.any_zero |= function_.exact == Exact::nowhere;
    const bool is_prescribed = must_be_exact(point, exact, is_at_edge);
    if (is_prescribed) {
      tolerance.ulps = 0;
      tolerance.may_round_inward = false;
    } else if (function_.measure == Measure::absolute && !tolerance.is_only_advisable) {
      tolerance.absolute = std::exchange(tolerance.ulps, 0);
    } else if (function_.measure != Measure::ulps) {
      tolerance.absolute = tolerance.ulps * type_.epsilon();
    }
    auto answer = within(exact, type_, tolerance);
    answer.is_edge_case = (is_prescribed || !std::isfinite(exact)) && tolerance_.ulps > 0 &&
                          function_.exact != Exact::nowhere &&
                          function_.expression.starts_with(function_.name + "(");
    if (function_.measure == Measure::fused_or_not) {
      const Real unfused = type_.round(point.x * point.y) + point.z;
      for (const auto& more : within(unfused, type_, tolerance).allowed) {
        answer.allowed.push_back(more);
      }
    }
    return answer;
  }

  FloatFunction function_;
  Form form_;
  Type type_;
  bool wants_denormals_;
  bool has_infinities_;
  Tolerance tolerance_;
};

}  // namespace

CheckList function_checks(const FloatFunction& function, const Type& type, Coverage coverage,
                          const std::vector<int>& widths) {
  std::vector forms{form_of(function, {type})};
  for (const int width : widths) {
    auto form = forms.emplace_back(form_of(function, {type, width}));
    if (function.scalars.empty()) continue;
    for (const char name : function.scalars) form.operands[name - 'x'].width = 1;
    forms.push_back(form);
  }
  const auto batch_maker = [&](Coverage inputs) {
    return [=](Fixture& test, const Form& form) {
      const auto tolerance = function_tolerance(test.claims(), function.name, {type});
      if (!tolerance) return Batch{};
      auto batch =
          lane_by_lane(form, float_inputs(function, form, type, inputs),
                       FunctionOracle(test.claims(), function, form, type, inputs, *tolerance));
      batch.is_only_advisable = tolerance->is_only_advisable;
      return batch;
    };
  };
  CheckList checks;
  for (const auto& form : forms) {
    checks.push_back({form, batch_maker(coverage)});
    if (coverage == Coverage::denormals)
      checks.back().make_control = batch_maker(Coverage::standard);
  }
  return checks;
}

}  // namespace clprobe::numeric
