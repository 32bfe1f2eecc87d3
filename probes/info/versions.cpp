// The strings that programs parse, and the lists that must say the same in two forms.
#include <algorithm>

#include "info/answers.hpp"

namespace clprobe::probes::info {
namespace {

Host<cl_uint> expect_version_string(Fixture& test, Named property, const std::string& prefix) {
  auto found = Listing(test, property).version_after(prefix);
  const auto complaint =
      text::format("{} does not start with \"{}<major>.<minor> \"", property.name, prefix);
  test.phrase_next(complaint);
  test.expect_at_least(found, 100, complaint);
  return found;
}

void check_numeric_version(Fixture& test) {
  const auto api = test.claims().api_version();
  const cl_uint first = CL_MAKE_VERSION(api.major, api.minor, 0);
  const auto numeric = ask<cl_version>(test, NAMED(CL_DEVICE_NUMERIC_VERSION));
  test.phrase_next(text::format("CL_DEVICE_NUMERIC_VERSION is {}.{}, but CL_DEVICE_VERSION says {}",
                                CL_VERSION_MAJOR(numeric[0]), CL_VERSION_MINOR(numeric[0]),
                                version_text(test.claims().api_version())));
  test.expect_between(numeric, first, first + CL_VERSION_PATCH_MASK, "CL_DEVICE_NUMERIC_VERSION");
}

void check_platform_version(Fixture& test) {
  const auto platform = expect_version_string(test, NAMED(CL_PLATFORM_VERSION), "OpenCL ");
  const auto api = test.claims().api_version();
  test.judge_as(Severity::hazard);
  test.phrase_next(
      text::format("the device claims OpenCL {}, but its platform has only the functions of {}",
                   version_text(api), version_text(static_cast<Version>(platform[0]))));
  test.expect_at_least(platform, api.macro(), "the platform's version");
}

void check_c_version(Fixture& test) {
  const auto api = test.claims().api_version();
  const auto required = api >= version(3, 0) ? version(1, 2) : std::min(api, version(2, 0));
  const auto found = expect_version_string(test, NAMED(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
  test.phrase_next(text::format("an OpenCL {} device must have OpenCL C {}, but this has {}",
                                version_text(api), version_text(required),
                                version_text(static_cast<Version>(found[0]))));
  test.expect_at_least(found, required.macro(), "the version of OpenCL C");
}

void check_all_c_versions(Fixture& test) {
  const auto claims = test.claims();
  const Listing all(test, NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS));
  for (const Version wanted :
       std::vector<Version>{100, 110, 120, 300, claims.api_version(),
                            parse_version(claims.text("CL_DEVICE_OPENCL_C_VERSION"))}) {
    expect_truth(test, all.has("OpenCL C", wanted), true,
                 "CL_DEVICE_OPENCL_C_ALL_VERSIONS lacks OpenCL C " + version_text(wanted));
  }
}

void check_profile(Fixture& test) {
  const auto* profile = test.claims().is_embedded() ? "EMBEDDED_PROFILE" : "FULL_PROFILE";
  expect_truth(test, Listing(test, NAMED(CL_DEVICE_PROFILE)).has(profile), true,
               "CL_DEVICE_PROFILE is neither FULL_PROFILE nor EMBEDDED_PROFILE");
}

// Each name costs two lines of a reproducer. So the first suspect is checked, or else the first
// name.
std::string first_suspect(const text::Strings& names,
                          const std::function<bool(const std::string&)>& is_suspect) {
  if (names.empty()) Fixture::skip("the list is empty");
  const auto found = std::find_if(names.begin(), names.end(), is_suspect);
  return found != names.end() ? *found : names.front();
}

void expect_same_names(Fixture& test, Named of_string, Named of_array) {
  const Listing string(test, of_string);
  const Listing array(test, of_array);
  const auto in_string = string.names();
  const auto in_array = array.names();
  auto all = in_string;
  all.insert(all.end(), in_array.begin(), in_array.end());
  const auto name = first_suspect(all, [&](const std::string& each) {
    return !text::has(in_string, each) || std::count(in_array.begin(), in_array.end(), each) != 1;
  });
  string.expect(name, text::format("which is in {}", of_array.name));
  array.expect(name, text::format("which is in {}", of_string.name));
  test.expect_all(array.count(name), 1,
                  text::format("the number of entries for {} in {}", name, of_array.name));
}

void check_languages(Fixture& test) {
  const Listing string(test, NAMED(CL_DEVICE_IL_VERSION));
  const Listing array(test, NAMED(CL_DEVICE_ILS_WITH_VERSION));
  const auto names = string.names();
  if (names.empty() && array.names().empty())
    Fixture::skip("the device claims no intermediate language");
  for (const auto& name : names) {
    const auto split = std::min(name.rfind('_'), name.size());
    expect_truth(test, array.has(name.substr(0, split), parse_version(name.substr(split))), true,
                 "CL_DEVICE_ILS_WITH_VERSION lacks " + name + ", which is in CL_DEVICE_IL_VERSION");
  }
  for (const auto& entry : *held<Values>(test.claims().find("CL_DEVICE_ILS_WITH_VERSION"))) {
    const Claims language(*held<Fields>(&entry));
    string.expect(
        language.text("name") + "_" + version_text(parse_version(language.text("version"))),
        "which is in CL_DEVICE_ILS_WITH_VERSION");
  }
}

void check_required_extensions(Fixture& test) {
  const auto claims = test.claims();
  const auto api = claims.api_version();
  auto required = text::words(
      "byte_addressable_store global_int32_base_atomics global_int32_extended_atomics "
      "local_int32_base_atomics local_int32_extended_atomics");
  const auto add = [&](std::string_view names) {
    for (auto& name : text::words(names)) required.push_back(std::move(name));
  };
  if (api.major == 2 && claims.is_true("CL_DEVICE_IMAGE_SUPPORT")) {
    add("3d_image_writes depth_images image2d_from_buffer");
  }
  if (api >= version(3, 1)) {
    add("device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types "
        "subgroup_rotate subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size");
  }
  const Listing extensions(test, NAMED(CL_DEVICE_EXTENSIONS));
  for (const auto& name : required) {
    extensions.expect("cl_khr_" + name, "which OpenCL " + version_text(api) + " requires");
  }
}

}  // namespace

void add_versions(Catalog& catalog) {
  const auto add = [&](const char* name, const char* summary, const char* advice,
                       std::vector<Need> needed, decltype(Probe::body) body) {
    catalog.add({.id = std::string("info.") + name,
                 .summary = summary,
                 .spec = device_table(),
                 .advice = advice,
                 .needs = std::move(needed)},
                std::move(body));
  };
  const auto opencl_3 = needs::opencl(3, 0);
  const auto compiler = needs::property("CL_DEVICE_COMPILER_AVAILABLE");
  const auto* use_strings = "Read the string: it is what most programs go by.";
  add("device-version", "the device's version can be parsed",
      "Look for the first number in the string.", {},
      [](Fixture& test) { expect_version_string(test, NAMED(CL_DEVICE_VERSION), "OpenCL "); });
  add("numeric-version", "the device's version is the same as a number and as a string",
      use_strings, {opencl_3}, check_numeric_version);
  add("platform-version", "the platform's version can be parsed, and is at least the device's",
      "Call only the functions of the lower of the two versions.", {}, check_platform_version);
  add("c-version", "the device claims the OpenCL C that its version requires",
      "Choose -cl-std by CL_DEVICE_OPENCL_C_VERSION, not by the device's version.",
      {programmable(), compiler, needs::opencl(1, 1)}, check_c_version);
  add("c-version-list", "the list of OpenCL C versions has all that are required",
      "Try a version with -cl-std even if it is not listed.", {programmable(), compiler, opencl_3},
      check_all_c_versions);
  add("profile", "the device has one of the two profiles", "Treat it as an embedded device.", {},
      check_profile);
  add("extension-lists", "the two lists of extensions agree", use_strings, {opencl_3},
      [](Fixture& test) {
        expect_same_names(test, NAMED(CL_DEVICE_EXTENSIONS),
                          NAMED(CL_DEVICE_EXTENSIONS_WITH_VERSION));
      });
  add("kernel-lists", "the two lists of built-in kernels agree", use_strings, {opencl_3},
      [](Fixture& test) {
        expect_same_names(test, NAMED(CL_DEVICE_BUILT_IN_KERNELS),
                          NAMED(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION));
      });
  add("language-lists", "the two lists of intermediate languages agree", use_strings, {opencl_3},
      check_languages);
  catalog.add({.id = "info.required-extensions",
               .summary = "the device lists the extensions that its version has absorbed",
               .spec = spec::api("required-opencl-extensions"),
               .advice = "Test for the OpenCL version as well as for the extension.",
               .needs = {programmable(), needs::opencl(1, 1), full_profile()}},
              check_required_extensions);
}

}  // namespace clprobe::probes::info
