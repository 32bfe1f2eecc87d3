// An optional feature can be claimed in up to three places, and each program looks in only one.
#include "info/answers.hpp"

namespace clprobe::probes::info {
namespace {

constexpr Named anything = NAMED(CL_ULONG_MAX);

struct Feature {
  const char* name;
  Named property;
  Truth (*is_set)(Fixture&, const Feature&);
  const char* macro;           // of OpenCL C 3.0, without "__opencl_c_"
  const char* extension = "";  // that must be listed exactly if the feature is there
  Named bits = anything;
};

template <class T>
Truth set_in(Fixture& test, const Feature& feature) {
  return has_any_bit(test, ask<T>(test, feature.property), feature.bits);
}

std::vector<Feature> optional_features() {
  constexpr auto atomics = NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
  return {
      {"images", NAMED(CL_DEVICE_IMAGE_SUPPORT), set_in<cl_bool>, "images"},
      {"read-write-images", NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), set_in<cl_uint>,
       "read_write_images"},
      {"image-from-buffer", NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), set_in<cl_uint>, "",
       "cl_khr_image2d_from_buffer"},
      {"fp64", NAMED(CL_DEVICE_DOUBLE_FP_CONFIG), set_in<cl_bitfield>, "fp64", "cl_khr_fp64"},
      {"acquire-release", atomics, set_in<cl_bitfield>, "atomic_order_acq_rel", "",
       NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)},
      {"sequential-order", atomics, set_in<cl_bitfield>, "atomic_order_seq_cst", "",
       NAMED(CL_DEVICE_ATOMIC_ORDER_SEQ_CST)},
      {"device-scope", atomics, set_in<cl_bitfield>, "atomic_scope_device", "",
       NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE)},
      {"all-devices-scope", atomics, set_in<cl_bitfield>, "atomic_scope_all_devices", "",
       NAMED(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)},
      {"generic-addresses", NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), set_in<cl_bool>,
       "generic_address_space"},
      {"global-variables", NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), set_in<std::size_t>,
       "program_scope_global_variables"},
      {"pipes", NAMED(CL_DEVICE_PIPE_SUPPORT), set_in<cl_bool>, "pipes"},
      {"device-enqueue", NAMED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), set_in<cl_bitfield>,
       "device_enqueue"},
      {"subgroups", NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), set_in<cl_uint>, "subgroups"},
      {"group-functions", NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), set_in<cl_bool>,
       "work_group_collective_functions"},
  };
}

bool was_claimed(const Claims& claims, const Feature& feature) {
  if (feature.bits.value != anything.value)
    return claims.lists(feature.property.name, feature.bits.name);
  const auto& claim = *claims.find(feature.property.name);
  return claim != Value(false) && claim != Value(std::uint64_t{0}) && claim != Value(Values());
}

void check_agreement(Fixture& test, const Feature& feature) {
  const auto is_set = feature.is_set(test, feature);
  const bool is_there = was_claimed(test.claims(), feature);
  const auto state =
      feature.bits.value == anything.value
          ? text::format("{} {}", feature.property.name, is_there ? "claims the feature" : "is 0")
          : text::format("{} {} {}", feature.property.name, is_there ? "has" : "lacks",
                         feature.bits.name);
  expect_truth(test, is_set, is_there, "it is no longer true that " + state);
  const auto expect_listed = [&](Named list, const std::string& name) {
    expect_truth(
        test, Listing(test, list).has(name), is_there,
        text::format("{}, but {} {} {}", state, list.name, is_there ? "lacks" : "has", name));
  };
  if (*feature.macro != '\0')
    expect_listed(NAMED(CL_DEVICE_OPENCL_C_FEATURES), std::string("__opencl_c_") + feature.macro);
  if (*feature.extension != '\0') expect_listed(NAMED(CL_DEVICE_EXTENSIONS), feature.extension);
}

void check_prerequisites(Fixture& test) {
  const auto claims = test.claims();
  const Listing macros(test, NAMED(CL_DEVICE_OPENCL_C_FEATURES));
  const std::string prefix = "__opencl_c_";
  macros.expect(prefix + "int64", "which the full profile requires");
  for (const auto& [macro, needed] : std::vector<std::pair<std::string, std::string>>{
           {"3d_image_writes", "images"},
           {"read_write_images", "images"},
           {"pipes", "generic_address_space"},
           {"device_enqueue", "generic_address_space"},
           {"device_enqueue", "program_scope_global_variables"}}) {
    if (claims.has_feature(prefix + macro))
      macros.expect(prefix + needed, "which " + prefix + macro + " needs");
  }
}

void check_3d_writes(Fixture& test) {
  Listing(test, NAMED(CL_DEVICE_OPENCL_C_FEATURES))
      .expect("__opencl_c_3d_image_writes", "though the extension is listed");
  Listing(test, NAMED(CL_DEVICE_EXTENSIONS))
      .expect("cl_khr_3d_image_writes", "though the feature macro is listed");
}

void check_subgroup_extension(Fixture& test) {
  for (const auto& property : {NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS),
                               NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)}) {
    const auto complaint = text::format("cl_khr_subgroups is listed, but {} is 0", property.name);
    expect_truth(test, has_any_bit(test, ask<cl_uint>(test, property), anything), true, complaint);
  }
}

}  // namespace

void add_features(Catalog& catalog) {
  const auto add = [&](const std::string& name, std::string summary, Need need,
                       decltype(Probe::body) body) {
    catalog.add({.id = "info.feature." + name,
                 .summary = std::move(summary),
                 .spec = spec::api("opencl-3.0-backwards-compatibility"),
                 .advice = "Use a feature only if the property, the feature macro and the "
                           "extension all claim it.",
                 .needs = {programmable(), needs::opencl(3, 0), std::move(need)}},
                std::move(body));
  };
  const auto compiler = needs::property("CL_DEVICE_COMPILER_AVAILABLE");
  for (const auto& feature : optional_features()) {
    const auto other =
        *feature.macro != '\0' ? std::string("__opencl_c_") + feature.macro : feature.extension;
    add(feature.name, text::format("{} agrees with {}", feature.property.name, other), compiler,
        [feature](Fixture& test) { check_agreement(test, feature); });
  }
  add("3d-image-writes", "cl_khr_3d_image_writes agrees with its feature macro",
      needs::either(needs::extension("cl_khr_3d_image_writes"),
                    needs::feature("__opencl_c_3d_image_writes")),
      check_3d_writes);
  add("subgroup-extension", "cl_khr_subgroups agrees with the properties of sub-groups",
      needs::extension("cl_khr_subgroups"), check_subgroup_extension);
  add("prerequisites", "each feature macro comes with those that it needs", full_profile(),
      check_prerequisites);
}

}  // namespace clprobe::probes::info
