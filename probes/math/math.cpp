#include "math/math.hpp"

#include "battery.hpp"

namespace clprobe::numeric {

std::string feature_of(const Type& type) { return text::format("fp{}", type.bits); }

SuiteProgram float_program(Catalog& catalog, const std::string& name, const Type& type) {
  const auto full_name = text::format("{} {}", type.name, name);
  if (type == f32) return {catalog, full_name};
  return {catalog,
          full_name,
          {.extension = "cl_khr_" + feature_of(type),
           .needs = {type == f64 ? needs::fp64() : needs::fp16()},
           .control = "math." + feature_of(type)}};
}

std::string typed_id(const std::string& id, const Type& type) {
  return type == f32 ? id : id + "." + type.name;
}

}  // namespace clprobe::numeric

namespace clprobe::probes {

void add_math(Catalog& catalog) {
  for (const auto& type : numeric::float_types) {
    const auto simple = numeric::float_program(catalog, "basics", type);
    const auto with_pointers = numeric::float_program(catalog, "pointers", type);
    numeric::Suite basics(simple, "basics");
    numeric::add_float_controls(basics, type);
    numeric::add_float_functions(catalog, basics, with_pointers, type);
    numeric::add_float_constants(basics, type);
    numeric::add_geometry(simple, type);
    numeric::add_float_conversions(simple, type);
    if (type != numeric::f16) numeric::add_half_storage(with_pointers, type);
  }
  catalog.amend({"math.*"}, [](Probe& probe) { probe.diagnose = numeric::diagnose_math; });
}

}  // namespace clprobe::probes
