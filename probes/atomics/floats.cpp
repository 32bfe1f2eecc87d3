// Which atomics work on floating-point numbers, and the best way to add one.
#include "calls.hpp"
#include "kernels/atomics.hpp"

namespace clprobe::probes::atomics {
namespace {

constexpr const char* add_recipe =
    "Add floats in a compare-and-swap loop: uint old, seen = as_uint(*p); do { old = seen; seen = "
    "atomic_cmpxchg((volatile global uint*)p, old, as_uint(as_float(old) + x)); } while (seen != "
    "old);";

struct Precision {
  CellType type;
  std::string capabilities;  // the property that says what cl_ext_float_atomics offers
  text::Strings extensions;
};

Precision single_precision() {
  return {{"float", element_type<cl_float>()}, "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", {}};
}

Precision double_precision() {
  return {{"double", element_type<cl_double>()},
          "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT",
          {"cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}};
}

Precision half_precision() {
  return {
      {"half", element_type<Half>()}, "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", {"cl_khr_fp16"}};
}

std::string id_of(const char* name, const CellType& type, const std::string& space) {
  return text::format("atomics.{}.{}-{}", name, type.name, space);
}

// The ways are added from worst to best, and the last probe to state a fact has the last word.
std::function<void(Fixture&)> states_way_to_add(const char* way, const Call& call) {
  if (call.type.name != "float" || call.space != "global") return nullptr;
  return [way](Fixture& test) { test.fact("float_atomic_add", way); };
}

Call recipe_call(const char* means, const CellType& type, const std::string& space) {
  return legacy_call(text::format("add_{}_by_{}_in_{}", type.name, means, space), Effect::add, type,
                     space);
}

void add_legacy_exchange(CallProgram& program, const std::string& space) {
  const auto type = single_precision().type;
  program.add({.id = id_of("float-exchange", type, space),
               .summary = "atomic_xchg, the one OpenCL C 1.x atomic that takes a float, works in " +
                          space + " memory",
               .spec = spec::c("atomic-legacy"),
               .advice = "Exchange the float's bits as a uint, with as_uint and as_float.",
               .after = {"atomics.exchange"}},
              {legacy_call("atomic_xchg", Effect::exchange, type, space)});

  auto call = recipe_call("xchg", type, space);
  call.statement = call.function + "(cell, operand);";
  call.returns_old = false;
  program.add({.id = id_of("float-add-by-exchange", type, space),
               .summary = "floats in " + space + " memory can be added with a loop of atomic_xchg",
               .spec = spec::c("atomic-legacy"),
               .advice = add_recipe,
               .after = {id_of("float-exchange", type, space)}},
              {call}, {}, states_way_to_add("exchange", call));
}

void add_compare_exchange_loop(CallProgram& program, const CellType& type,
                               const std::string& space) {
  const bool is_double = type.name == "double";
  const auto call = recipe_call("cmpxchg", type, space);
  program.add(
      {.id = id_of("float-add-by-compare-exchange", type, space),
       .summary = text::format("a {} in {} memory can be added to with a compare-and-swap loop on "
                               "its bits",
                               type.name, space),
       .spec = spec::c("atomic-legacy"),
       .advice = "Store each work-item's term, and add the terms up in a second kernel.",
       .after = {is_double ? "atomics.compare-exchange.atom-64" : "atomics.compare-exchange"}},
      {call},
      is_double ? text::Strings{"cl_khr_fp64", "cl_khr_int64_base_atomics"} : text::Strings{},
      states_way_to_add("compare-exchange", call));
}

Need capability(const Precision& precision, const std::string& space, const char* what) {
  return needs::property(
      precision.capabilities,
      text::format("CL_DEVICE_{}_FP_ATOMIC_{}_EXT", space == "global" ? "GLOBAL" : "LOCAL", what));
}

std::vector<Need> claims_for(const Precision& precision, const std::string& space,
                             const char* what) {
  std::vector all{needs::opencl_c(2, 0), capability(precision, space, what)};
  // The kernels load and store the cell.
  if (precision.type.name == "half") all.push_back(capability(precision, space, "LOAD_STORE"));
  return all;
}

// Half precision has these from the extension.
void add_c11_moves(CallProgram& program, const Precision& precision, const std::string& space) {
  const auto& type = precision.type;
  ProbeInfo info{.id = id_of("float-c11", type, space),
                 .summary = text::format("an atomic_{} in {} memory can be loaded, stored and "
                                         "exchanged",
                                         type.name, space),
                 .spec = spec::c("atomic-integer-and-floating-point-types"),
                 .advice = "Keep the number's bits in an atomic integer.",
                 .needs = {needs::opencl_c(2, 0)},
                 .after = {"atomics.exchange.c11"}};
  if (type.name == "half") {
    info.spec = spec::extension("ext/cl_ext_float_atomics");
    info.needs.push_back(capability(precision, space, "LOAD_STORE"));
  }
  program.add(std::move(info),
              {c11_call("atomic_store", Effect::load_then_store, type, space),
               c11_call("atomic_exchange", Effect::exchange, type, space)},
              precision.extensions);
}

void add_c11_compare_exchange(CallProgram& program, const Precision& precision) {
  const auto& type = precision.type;
  std::vector<Call> calls;
  text::Strings moves;
  for (const auto* space : spaces) {
    calls.push_back(
        c11_call("atomic_compare_exchange_strong", Effect::compare_exchange, type, space));
    moves.push_back(id_of("float-c11", type, space));
  }
  program.add({.id = "atomics.float-compare-exchange." + type.name,
               .summary = "atomic_compare_exchange_strong works on an atomic_" + type.name,
               .spec = spec::c("atomic_compare_exchange"),
               .advice = "Compare and exchange the number's bits, in an atomic integer.",
               .needs = {needs::opencl_c(2, 0)},
               .after = moves},
              calls, precision.extensions);
}

void add_native_sums(CallProgram& program, const Precision& precision, const std::string& space) {
  const auto& type = precision.type;
  const auto add = c11_call("atomic_fetch_add", Effect::add, type, space);
  program.add({.id = id_of("float-add", type, space),
               .summary = text::format("atomic_fetch_add and atomic_fetch_sub work on a {} in {} "
                                       "memory, as advertised",
                                       type.name, space),
               .spec = spec::extension("ext/cl_ext_float_atomics"),
               .advice = add_recipe,
               .needs = claims_for(precision, space, "ADD"),
               .after = {id_of("float-c11", type, space)}},
              {add, c11_call("atomic_fetch_sub", Effect::subtract, type, space)},
              precision.extensions, states_way_to_add("native", add));
}

std::vector<Call> extreme_calls(const CellType& type, const std::string& space) {
  return {c11_call("atomic_fetch_min", Effect::min, type, space),
          c11_call("atomic_fetch_max", Effect::max, type, space)};
}

// These hang some drivers, so they have a program of their own, and all wait for the first.
void add_native_extremes(Catalog& catalog, const std::vector<Precision>& precisions) {
  CallProgram program(catalog, "float-min-max", Generation::c11);
  const auto describe = [](const Precision& precision, const std::string& space) -> ProbeInfo {
    return {
        .id = id_of("float-min-max", precision.type, space),
        .summary = text::format("atomic_fetch_min and atomic_fetch_max work on a {} in {} "
                                "memory, as advertised",
                                precision.type.name, space),
        .subject = text::format("atomic_fetch_min or _max on a {} in {} memory",
                                precision.type.name, space),
        .spec = spec::extension("ext/cl_ext_float_atomics"),
        .advice = "Take the minimum or maximum in a compare-and-swap loop on the number's bits.",
        .needs = claims_for(precision, space, "MIN_MAX"),
        .after = {id_of("float-c11", precision.type, space)}};
  };
  const auto control = describe(precisions.front(), "global");
  for (const auto& precision : precisions) {
    for (const auto* space : spaces) {
      auto info = describe(precision, space);
      if (info.id != control.id) info.after.push_back(control.id);
      program.add(std::move(info), extreme_calls(precision.type, space), precision.extensions);
    }
  }

  auto info = control;
  info.after = {control.id};
  info.id = "atomics.float-min-max.nan";
  info.summary = "atomic_fetch_min and atomic_fetch_max on a float prefer a number to a quiet NaN";
  info.advice = "Keep NaNs away from atomic_fetch_min and atomic_fetch_max.";
  info.needs.push_back(needs::property("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_INF_NAN"));
  auto calls = extreme_calls(precisions.front().type, "global");
  for (auto& call : calls) call.with_nan_and_infinity = true;
  program.add(std::move(info), calls);
}

void refuse_float_increment(Fixture& test) {
  test.build(test.source(), "-D CELL=uint");
  const auto status = test.try_build(test.program_from(test.source()), "-D CELL=float");
  test.expect_refused(status, "atom_inc on a float*");
}

}  // namespace

std::string float_add_recipes() {
  std::string functions;
  for (const auto* space : spaces) {
    functions += filled_in(
        kernels::atomics::float_add,
        {{"REAL", "float"}, {"BITS", "uint"}, {"CMPXCHG", "atomic_cmpxchg"}, {"SPACE", space}});
    functions += filled_in(
        kernels::atomics::float_add,
        {{"REAL", "double"}, {"BITS", "ulong"}, {"CMPXCHG", "atom_cmpxchg"}, {"SPACE", space}});
  }
  return functions;
}

void add_float_operations(Catalog& catalog, Programs& programs) {
  catalog.add({.id = "atomics.float-increment",
               .summary = "atom_inc on a float* rightly fails to compile: add floats with a "
                          "compare-and-swap loop, or with cl_ext_float_atomics",
               .spec = spec::c("atomic-legacy"),
               .advice = add_recipe,
               .severity = Severity::hazard,
               .needs = {needs::extension("cl_khr_global_int32_base_atomics")},
               .after = {"atomics.inc.atom"},
               .kernel = {kernels::atomics::increment}},
              refuse_float_increment);

  const std::vector precisions{single_precision(), double_precision(), half_precision()};
  auto& legacy = programs.legacy;
  for (const auto* space : spaces) {
    add_legacy_exchange(legacy, space);
    add_compare_exchange_loop(legacy, single_precision().type, space);
    add_compare_exchange_loop(legacy, double_precision().type, space);
  }
  // Apart from the integers, since some drivers cannot build all of it.
  CallProgram c11(catalog, "float-c11", Generation::c11);
  for (const auto& precision : precisions) {
    for (const auto* space : spaces) {
      add_c11_moves(c11, precision, space);
      add_native_sums(c11, precision, space);
    }
  }
  add_c11_compare_exchange(c11, single_precision());
  add_c11_compare_exchange(c11, double_precision());
  add_native_extremes(catalog, precisions);
}

}  // namespace clprobe::probes::atomics
