// The version of the language, and the macros that come with it.
#include <algorithm>

#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

void default_version(Fixture& test) {
  Version expected = version(1, 0);
  for (const auto known : test.claims().c_versions()) {
    if (known < version(2, 0)) expected = known;
  }
  const auto used = reported_by(test, test.kernel("report"));
  if (used[0] >= version(1, 0) && used[0] < version(10, 0)) {
    test.fact("default_c_version", version_text(used[0]));
  }
  // Before 1.2 the macro promises nothing.
  if (expected < version(1, 2)) test.judge_as(Severity::note);
  test.expect_all(used, expected.macro(), "__OPENCL_C_VERSION__ without -cl-std");
}

void selected_version(Fixture& test, Version number) {
  const auto option = standard_option(number);
  const auto used = reported_by(test, expect_builds(test, option));
  if (number < version(1, 2)) test.judge_as(Severity::note);
  test.expect_all(used, number.macro(), "__OPENCL_C_VERSION__ with " + option);
}

void unlisted_versions(Fixture& test) {
  const auto is_listed = [&](Version number) {
    return c_version_listed(number).is_met(test.claims());
  };
  if (std::all_of(std::begin(selectable_languages), std::end(selectable_languages), is_listed)) {
    Fixture::skip("the device lists every version of OpenCL C");
  }
  for (const auto number : selectable_languages) {
    if (is_listed(number)) continue;
    const auto option = standard_option(number);
    test.in_case(option, [&] {
      const auto status = test.try_build(test.program_from(test.source()), option);
      test.phrase_next(option + " is accepted, though the device does not list that version");
      test.expect_refused(status, "the option");
    });
  }
}

constexpr cl_int undefined = -1;

cl_int one_if(bool holds) { return holds ? 1 : undefined; }

// In the order of the kernel's outputs, which start with the device's version.
struct Macro {
  const char* name;
  const char* summary;
  const char* subject;
  cl_int (*expected)(const Claims&);
  Version since;
  const char* advice = "Pass the value yourself, with -D.";
};

constexpr Macro macros[] = {
    {"endian", "__ENDIAN_LITTLE__ agrees with CL_DEVICE_ENDIAN_LITTLE",
     "__ENDIAN_LITTLE__ (-1 if undefined)",
     [](const Claims& claims) { return one_if(claims.is_true("CL_DEVICE_ENDIAN_LITTLE")); }, 100},
    {"image-support", "__IMAGE_SUPPORT__ agrees with CL_DEVICE_IMAGE_SUPPORT",
     "__IMAGE_SUPPORT__ (-1 if undefined)",
     [](const Claims& claims) { return one_if(claims.is_true("CL_DEVICE_IMAGE_SUPPORT")); }, 100},
    {"embedded-profile", "__EMBEDDED_PROFILE__ agrees with CL_DEVICE_PROFILE",
     "__EMBEDDED_PROFILE__ (-1 if undefined)",
     [](const Claims& claims) { return one_if(claims.is_embedded()); }, 100},
    {"strict-math", "__FAST_RELAXED_MATH__ is undefined unless it is asked for",
     "__FAST_RELAXED_MATH__ (-1 if undefined)", [](const Claims&) { return undefined; }, 100,
     "Check whether the driver's settings force relaxed arithmetic."},
    {"version-names", "CL_VERSION_1_0 and CL_VERSION_1_1 are 100 and 110",
     "CL_VERSION_1_0 * 1000 + CL_VERSION_1_1", [](const Claims&) { return 100110; }, 110,
     "Compare versions with plain numbers."},
    {"func", "__func__ holds the function's name", "sizeof(__func__) in report()",
     [](const Claims&) { return 7; }, 120, "Write the name as a string literal."},
    {"pasting", "macros can paste tokens with ## and quote them with #",
     "12 ## 00 plus the size of the quoted a + b", [](const Claims&) { return 1206; }, 100,
     "Preprocess the source on the host."},
    {"line", "#line sets __LINE__ and __FILE__",
     "__LINE__ + sizeof(__FILE__) after #line 700 \"renamed.cl\"",
     [](const Claims&) { return 711; }, 100, "Leave out #line directives."},
};

void expect_macro(Fixture& test, std::size_t position, Interval<cl_int> allowed,
                  const std::string& subject) {
  test.shared_or_alone([&] {
    const auto values = reported_by(test, test.kernel(), 1 + std::size(macros));
    test.expect_between(values.slice(position, 1), allowed.low, allowed.high, subject);
  });
}

void device_version(Fixture& test) {
  const auto claimed = test.claims().api_version();
  expect_macro(test, 0,
               claimed > version(2, 0) ? Interval<cl_int>{200, CL_INT_MAX}
                                       : Interval<cl_int>{claimed.macro(), claimed.macro()},
               "__OPENCL_VERSION__ (-1 if undefined) on OpenCL " + version_text(claimed));
}

void declared_by_macro(Fixture& test) {
  test.shared_or_alone([&] {
    test.expect_all(
        test.query<cl_uint>(cl::GetKernelInfo, test.kernel(), NAMED(CL_KERNEL_NUM_ARGS)), 1,
        "the number of the kernel's arguments");
  });
}

}  // namespace

void add_standards(Catalog& catalog) {
  catalog.add(
      {.id = "build.std.default",
       .summary = "without -cl-std, the language is the newest OpenCL C 1.x",
       .spec = spec::api("opencl-c-version"),
       .advice = "Compare __OPENCL_C_VERSION__ with >=, and test features by their own macros.",
       .kernel = {kernels::build::version},
       .trigger = "__OPENCL_C_VERSION__",
       .family = "build.std.default",
       .diagnose = blame_the_preprocessor},
      default_version);
  for (const auto number : selectable_languages) {
    const auto option = standard_option(number);
    catalog.add({.id = "build.std." + standard_id(number),
                 .summary = option + " selects that version of the language",
                 .spec = spec::api("opencl-c-version"),
                 .advice = "Choose another version with -cl-std, or leave the option out.",
                 .needs = {c_version_listed(number), needs::opencl(1, 1)},
                 .after = {define_control},
                 .kernel = {kernels::build::version, "", {}, option},
                 .trigger = option},
                [number](Fixture& test) { selected_version(test, number); });
  }
  catalog.add({.id = "build.std.unlisted",
               .summary = "-cl-std is refused for a version that the device does not list",
               .spec = spec::api("opencl-c-version"),
               .advice = "Ask the device for its versions: a build that succeeds proves nothing.",
               .severity = Severity::note,
               .after = {"build.std.cl1-1"},
               .kernel = {kernels::build::version},
               .family = "build.std.unlisted"},
              unlisted_versions);
}

void add_macros(Catalog& catalog) {
  const auto link = spec::c("preprocessor-directives-and-macros");
  catalog.add({.id = "build.macro.device-version",
               .summary = "__OPENCL_VERSION__ agrees with CL_DEVICE_VERSION",
               .spec = link,
               .advice = "Test __OPENCL_C_VERSION__, or pass the version yourself with -D.",
               .kernel = in_common_program("report", {"device-version"})},
              device_version);
  for (std::size_t position = 1; const auto& macro : macros) {
    const auto id = std::string("build.macro.") + macro.name;
    catalog.add({.id = id,
                 .summary = macro.summary,
                 .spec = link,
                 .advice = macro.advice,
                 .needs = {needs::opencl_c(1, macro.since.minor)},
                 .kernel = in_common_program("report", {macro.name}),
                 .family = id},
                [macro, position](Fixture& test) {
                  const auto expected = macro.expected(test.claims());
                  expect_macro(test, position, {expected, expected}, macro.subject);
                });
    ++position;
  }
  catalog.add({.id = "build.macro.kernel-exec",
               .summary = "the macro __kernel_exec declares a kernel",
               .spec = link,
               .advice = "Write kernel, with the attributes spelt out.",
               .kernel = in_common_program("by_macro")},
              declared_by_macro);
}

}  // namespace clprobe::probes::building
