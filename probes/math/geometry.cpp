// The functions that take a vector as a point.
#include <algorithm>
#include <cmath>

#include "math/math.hpp"
#include "math/tolerance.hpp"

namespace clprobe::numeric {
namespace {

using Vector = std::vector<Real>;

Vector dot_of(const Vector& x, const Vector& y) {
  Real sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += x[i] * y[i];
  return {sum};
}

Vector cross_of(const Vector& x, const Vector& y) {
  Vector product{x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]};
  product.resize(x.size());
  return product;
}

Vector length_of(const Vector& x, const Vector& /*y*/) { return {std::sqrt(dot_of(x, x)[0])}; }

Vector distance_of(const Vector& x, const Vector& y) {
  return length_of(tabulate<Real>(x.size(), [&](std::size_t i) { return x[i] - y[i]; }), {});
}

Vector direction_of(const Vector& x, const Vector& /*y*/) {
  auto unit = x;
  if (std::any_of(x.begin(), x.end(), [](Real lane) { return std::isinf(lane); })) {
    for (auto& lane : unit) lane = std::isinf(lane) ? std::copysign(Real{1}, lane) : 0 * lane;
  }
  const Real length = length_of(unit, {})[0];
  for (auto& lane : unit) lane /= length == 0 ? 1 : length;
  return unit;
}

struct Geometric {
  std::string name;
  const char* operands;
  Vector (*reference)(const Vector&, const Vector&);
  bool gives_vector = false;

  bool is_product() const { return name == "dot" || name == "cross"; }
};

enum class Points : std::uint8_t {
  usual,
  extreme,  // their squares overflow or underflow
  special,  // with zeros, infinities and NaN
};

std::vector<Vector> points_of(Points kind, const Shape& shape, Random& random) {
  const auto& type = shape.type;
  std::vector<Vector> points;
  if (kind == Points::special) {
    for (const Real first : edge_values(type, 3)) {
      for (const Real rest : {0.0L, 2.0L, -HUGE_VALL}) {
        points.emplace_back(shape.width, rest).front() = first;
      }
    }
    return points;
  }
  for (int i = 0; i < 32; ++i) {
    const int extreme = (i % 2 == 0 ? 1 : -1) * type.max_exponent() * 5 / 8;
    const int middle = kind == Points::usual ? 0 : extreme;
    points.push_back(tabulate<Real>(shape.width, [&](std::size_t) {
      return type.round(random_magnitude(random, middle - 2, middle + 2));
    }));
  }
  return points;
}

Batch geometric_batch(Fixture& test, const Form& form, const Geometric& function, Points kind) {
  const auto& shape = form.operands.front();
  const auto& type = shape.type;
  const auto limit = function_tolerance(test.claims(), function.name, shape);
  if (!limit) return {};
  Random random(shape.width);
  const auto xs = points_of(kind, shape, random);
  const auto ys = points_of(kind, shape, random);
  Batch batch{.is_only_advisable = limit->is_only_advisable};
  for (std::size_t i = 0; i < xs.size(); ++i) {
    Real largest = 0;
    for (std::size_t k = 0; k < form.operands.size(); ++k) {
      for (const Real lane : k == 0 ? xs[i] : ys[i]) {
        batch.operands[k].push_back(type.encode(lane));
        largest = std::max(largest, std::fabs(lane));
      }
    }
    auto tolerance = *limit;
    if (function.is_product()) {
      tolerance.absolute = std::exchange(tolerance.ulps, 0) * largest * largest * type.epsilon();
    }
    for (const Real exact : function.reference(xs[i], ys[i])) {
      batch.answers.push_back(within(exact, type, tolerance));
    }
  }
  return batch;
}

CheckList geometric_checks(const std::vector<Geometric>& functions, const Type& type, Points kind) {
  CheckList checks;
  for (const auto& function : functions) {
    for (int width = 4; width >= (function.name == "cross" ? 3 : 1); --width) {
      const Shape shape{type, width};
      const auto call = function.name + function.operands;
      checks.push_back({{.expression = call,
                         .operands = std::vector(arity_of(call), shape),
                         .result = {type, function.gives_vector ? width : 1},
                         .mixes_lanes = true},
                        [=](Fixture& test, const Form& form) {
                          return geometric_batch(test, form, function, kind);
                        }});
    }
  }
  return checks;
}

}  // namespace

void add_geometry(const SuiteProgram& program, const Type& type) {
  Suite suite(program, "geometry");
  const std::vector<Geometric> products{{"dot", "(x, y)", dot_of},
                                        {"cross", "(x, y)", cross_of, true}};
  const Geometric normalize{"normalize", "(x)", direction_of, true};
  const std::vector<Geometric> norms{
      {"length", "(x)", length_of}, {"distance", "(x, y)", distance_of}, normalize};
  const auto add = [&](ProbeInfo info, const std::vector<Geometric>& functions, Points kind) {
    info.id = typed_id(info.id, type);
    info.summary += text::format(", on {}", type.name);
    info.spec = spec::c(kind == Points::usual ? "geometric-functions"
                                              : "additional-requirements-beyond-c99-tc2");
    if (kind != Points::usual) info.after = {typed_id("math.length", type)};
    suite.add(info, [=] { return geometric_checks(functions, type, kind); });
  };
  constexpr auto by_lanes = "Write it out lane by lane.";
  add({.id = "math.dot",
       .summary = "dot and cross are within the allowed error",
       .advice = by_lanes},
      products, Points::usual);
  add({.id = "math.length",
       .summary = "length, distance and normalize are within the allowed error",
       .advice = by_lanes},
      norms, Points::usual);
  add({.id = "math.length.extremes",
       .summary = "length, distance and normalize neither overflow nor underflow on the way",
       .advice = "Divide the vector by its largest lane first."},
      norms, Points::extreme);
  add({.id = "math.normalize.edges",
       .summary = "normalize handles the zero vector, infinities and NaN",
       .advice = "Test for the zero vector, and for lanes that are infinite or NaN, first.",
       .needs = {needs::property(fp_config_of(type), "CL_FP_INF_NAN")}},
      {normalize}, Points::special);
  if (type != f32) return;
  auto fast = norms;
  for (auto& function : fast) function.name = "fast_" + function.name;
  add({.id = "math.fast_length",
       .summary = "fast_length, fast_distance and fast_normalize are within the allowed error",
       .advice = "Use the function without fast_."},
      fast, Points::usual);
}

}  // namespace clprobe::numeric
