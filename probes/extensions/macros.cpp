// The macros by which a kernel learns of extensions and of optional features.
#include "extensions/parts.hpp"
#include "kernels/extensions.hpp"

namespace clprobe::probes::extending {
namespace {

constexpr const char* ask_the_device = "Ask the device, and pass a macro of your own with -D.";

std::string macro_reporter(const text::Strings& names) {
  std::string statements;
  for (std::size_t i = 0; i < names.size(); ++i) {
    statements += text::format("  out[{}] = IS_DEFINED({});\n", i, names[i]);
  }
  return text::replace_all(kernels::extensions::macros.content, "STATEMENTS", statements);
}

// `wanted` gives 1 or 0 for a macro that must be defined or undefined, and nothing for the others.
// `complaint` has a place for the names of all that are wrong.
void expect_macros(Fixture& test, const Host<cl_int>& defined, const text::Strings& names,
                   const std::function<std::optional<cl_int>(const std::string&)>& wanted,
                   const std::string& complaint) {
  std::vector<AnyOf<cl_int>> allowed;
  text::Strings wrong;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto value = wanted(names[i]);
    allowed.push_back({{value.value_or(0), value.value_or(1)}});
    if (value && defined[i] == 1 - *value) wrong.push_back(names[i]);
  }
  if (!wrong.empty()) test.phrase_next(text::replace_all(complaint, "{}", listed(wrong)));
  test.expect_within(defined, allowed, [&](std::size_t i) { return "defined(" + names[i] + ")"; });
}

std::optional<cl_int> only_if(bool applies, cl_int value) {
  return applies ? std::optional(value) : std::nullopt;
}

// The optional features of OpenCL C 3.0.
text::Strings feature_names() {
  text::Strings names;
  for (const std::string name :
       {"int64", "fp64", "images", "3d_image_writes", "read_write_images", "atomic_order_acq_rel",
        "atomic_order_seq_cst", "atomic_scope_device", "atomic_scope_all_devices",
        "generic_address_space", "program_scope_global_variables", "pipes", "device_enqueue",
        "subgroups", "work_group_collective_functions"}) {
    names.push_back("__opencl_c_" + name);
  }
  return names;
}

text::Strings extension_names() {
  text::Strings names;
  for (const auto& extension : language_extensions()) names.push_back(extension.name);
  return names;
}

// The features, and then the extensions, so that one program serves for both.
const text::Strings& known_macros() {
  static const auto all = [] {
    auto names = feature_names();
    for (auto& name : extension_names()) names.push_back(std::move(name));
    return names;
  }();
  return all;
}

KernelSpec known_macro_reporter(bool newest_standard) {
  return {.source = Source("the known macros", [] { return macro_reporter(known_macros()); }),
          .name = "report",
          .newest_standard = newest_standard};
}

Host<cl_int> known_macros_defined(Fixture& test) {
  return reported_by(test, test.kernel(), known_macros().size());
}

Host<cl_int> extension_macros_defined(Fixture& test) {
  return known_macros_defined(test).slice(feature_names().size(), language_extensions().size());
}

void advertised_are_defined(Fixture& test, bool by_default) {
  const auto claims = test.claims();
  const auto wanted = [&](const std::string& name) {
    const auto& extension = language_extension(name);
    return only_if(claims.has_extension(name) && extension.since <= newest_language(claims) &&
                       extension.belongs_to_default_language() == by_default,
                   1);
  };
  expect_macros(test, extension_macros_defined(test), extension_names(), wanted,
                "no macro is defined for the advertised {}");
}

void others_are_undefined(Fixture& test) {
  expect_macros(
      test, extension_macros_defined(test), extension_names(),
      [&](const std::string& name) { return only_if(!test.claims().has_extension(name), 0); },
      "the compiler defines {}, which the device does not advertise");
}

void features_agree(Fixture& test, bool is_listed) {
  const auto names = feature_names();
  const auto wanted = [&](const std::string& name) {
    return only_if(test.claims().has_feature(name) == is_listed, is_listed ? 1 : 0);
  };
  expect_macros(test, known_macros_defined(test).slice(0, names.size()), names, wanted,
                is_listed ? "no macro is defined for the listed {}"
                          : "the compiler defines {}, which the device does not list");
}

void further_features_are_defined(Fixture& test) {
  text::Strings names;
  if (const auto* all = held<Values>(test.claims().find("CL_DEVICE_OPENCL_C_FEATURES"))) {
    for (const auto& entry : *all) {
      const auto name = to_text(entry.at("name"));
      if (is_identifier(name) && !text::has(known_macros(), name) && !text::has(names, name)) {
        names.push_back(name);
      }
    }
  }
  if (names.empty()) Fixture::skip("the device lists no further features");
  const auto program = test.build(macro_reporter(names), test.claims().newest_standard());
  expect_macros(
      test, reported_by(test, program, names.size()), names, [](const std::string&) { return 1; },
      "no macro is defined for the listed {}");
}

}  // namespace

void add_extension_macros(Catalog& catalog) {
  const auto link = spec::c("preprocessor-directives-for-optional-extensions");
  catalog.add({.id = "extensions.macro.classic",
               .summary = "each advertised extension from OpenCL 1.0 defines its macro",
               .spec = link,
               .advice = ask_the_device,
               .kernel = known_macro_reporter(false)},
              [](Fixture& test) { advertised_are_defined(test, true); });
  catalog.add({.id = "extensions.macro.modern",
               .summary = "each later extension defines its macro in the newest language",
               .spec = link,
               .advice = ask_the_device,
               .kernel = known_macro_reporter(true)},
              [](Fixture& test) { advertised_are_defined(test, false); });
  catalog.add({.id = "extensions.macro.unadvertised",
               .summary = "no macro is defined for an extension that the device does not advertise",
               .spec = link,
               .advice = std::string("Do not trust #ifdef. ") + ask_the_device,
               .severity = Severity::hazard,
               .kernel = known_macro_reporter(false),
               .diagnose = blame_the_preprocessor},
              others_are_undefined);
}

void add_features(Catalog& catalog) {
  for (const bool is_listed : {true, false}) {
    catalog.add(
        {.id = is_listed ? "extensions.feature.listed" : "extensions.feature.unlisted",
         .summary = is_listed ? "each optional feature that the device lists defines its macro"
                              : "no macro is defined for a feature that the device does not list",
         .spec = spec::c("features"),
         .advice = ask_the_device,
         .needs = {needs::opencl_c(3, 0)},
         .kernel = known_macro_reporter(true),
         .family = is_listed ? "extensions.feature" : "unlisted features"},
        [is_listed](Fixture& test) { features_agree(test, is_listed); });
  }
  catalog.add({.id = "extensions.feature.further",
               .summary = "each further feature that the device lists defines its macro",
               .spec = spec::c("features"),
               .advice = ask_the_device,
               .needs = {needs::opencl_c(3, 0)}},
              further_features_are_defined);
}

}  // namespace clprobe::probes::extending
