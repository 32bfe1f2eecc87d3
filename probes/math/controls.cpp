// Whether a type, and its denormals, work at all. The other probes of each come after these.
#include <cmath>

#include "math/math.hpp"
#include "math/tolerance.hpp"

namespace clprobe::numeric {
namespace {

// Every step is exact, and the results take all of the type's digits.
Batch exact_products(Fixture& /*test*/, const Form& form) {
  const auto& type = form.result.type;
  const Real nearly_one = 1 - type.epsilon();
  Batch batch;
  for (const Real factor : {2.0L, -4.0L, 0.5L}) {
    batch.operands[0].push_back(type.encode(nearly_one));
    batch.operands[1].push_back(type.encode(factor));
    batch.operands[2].push_back(type.encode(factor));
    batch.answers.push_back(exactly(type.encode(nearly_one * factor + factor)));
  }
  return batch;
}

// One product that gives a denormal, and one that takes one.
Batch denormal_products(Fixture& test, const Form& form) {
  const auto type = form.result.type;
  const auto normal = type.encode(type.smallest_normal());
  const auto denormal = type.encode(type.smallest_normal() / 4);
  Batch batch{.operands = {{{normal, denormal}, {type.encode(0.25L), type.encode(4)}}},
              .answers = {exactly(denormal), exactly(normal)}};
  const bool are_claimed = test.claims().lists(fp_config_of(type), "CL_FP_DENORM");
  if (!are_claimed) {
    for (auto& answer : batch.answers) answer.allowed.push_back({type.encode(-0.0L), 0});
  }
  batch.measure = [=](Fixture& own, const std::vector<Bits>& results) {
    const bool are_kept = results == std::vector{denormal, normal};
    // Without the claim any other operation may flush them, and no probe would say so.
    if (type == f32) own.fact("denormals", are_kept && are_claimed);
    own.observe(are_kept ? "kept" : "flushed to zero");
  };
  return batch;
}

}  // namespace

void add_float_controls(Suite& suite, const Type& type) {
  const Shape shape{type};
  if (type != f32) {
    suite.add({.id = "math." + feature_of(type),
               .summary = text::format("arithmetic on {} keeps all of its digits", type.name),
               .spec = spec::c("cl_khr_" + feature_of(type)),
               .advice = text::format("Use float instead of {}.", type.name),
               .trigger = text::format("cl_khr_{0} {1} {1}? {1}16", feature_of(type), type.name),
               .fact = feature_of(type)},
              [=] {
                return CheckList{{{"x * y + z", {shape, shape, shape}, shape}, exact_products}};
              });
  }
  suite.add({.id = typed_id("math.denormals", type),
             .summary = text::format("{} denormals are kept if the device claims so", type.name),
             .spec = spec::api("CL_FP_DENORM"),
             .advice = "Scale the data so that it stays in the normal range."},
            [=] {
              return CheckList{{{"x * y", {shape, shape}, shape}, denormal_products}};
            });
}

}  // namespace clprobe::numeric
