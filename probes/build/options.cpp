// The standard options for arithmetic, optimisation and debugging.
#include <cmath>

#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* correct_rounding = "-cl-fp32-correctly-rounded-divide-sqrt";

struct Option {
  const char* name;
  const char* text;
  const char* anchor;
  Version since;  // the version of the API
  // Not if it could hide the warning about another, or is widely refused.
  bool shares = true;
};

constexpr Option standard_options[] = {
    {"opt-disable", "-cl-opt-disable", "optimization-options", 100, false},
    {"mad-enable", "-cl-mad-enable", "optimization-options", 100},
    {"fast-relaxed-math", "-cl-fast-relaxed-math", "optimization-options", 100},
    {"no-signed-zeros", "-cl-no-signed-zeros", "optimization-options", 100},
    {"unsafe-math-optimizations", "-cl-unsafe-math-optimizations", "optimization-options", 100},
    {"finite-math-only", "-cl-finite-math-only", "optimization-options", 100},
    {"denorms-are-zero", "-cl-denorms-are-zero", "math-intrinsics-options", 100},
    {"single-precision-constant", "-cl-single-precision-constant", "math-intrinsics-options", 100},
    {"kernel-arg-info", "-cl-kernel-arg-info", "compiler-options", 120},
    {"uniform-work-group-size", "-cl-uniform-work-group-size", "optimization-options", 200},
    {"no-subgroup-ifp", "-cl-no-subgroup-ifp", "optimization-options", 210, false},
    {"debug", "-g", "compiler-options", 200},
};

Need api_of(const Option& option) { return needs::opencl(option.since.major, option.since.minor); }

std::string id_of(const Option& option) { return std::string("build.option.") + option.name; }

// Options from OpenCL 2.0 on may well mean nothing to the older language.
bool needs_newest_language(const Option& option) { return option.since >= version(2, 0); }

std::string with_its_language(Fixture& test, const Option& option) {
  const auto standard = needs_newest_language(option) ? test.claims().newest_standard() : "";
  return standard.empty() ? option.text : standard + " " + option.text;
}

// The probes of acceptance read this program's log, which a cached build may lack.
KernelSpec arithmetic_with(const std::string& options, bool shares = true) {
  return {.source = kernels::build::arithmetic,
          .name = "polynomial",
          .options = shares ? "" : options,
          .own_options = shares ? options : "",
          .caching = Caching::defeated};
}

void expect_polynomial(Fixture& test, const Program& program, const std::string& options) {
  constexpr std::size_t count = 8;
  const auto out = test.output<cl_float>(count);
  test.run(test.kernel(program, "polynomial"), {.global = count, .local = 1},
           {test.buffer(ramp<cl_float>(count, 1)), out, cl_int{2}});
  const auto expected =
      tabulate<cl_float>(count, [](std::size_t i) { return (i + 3) * (i + 1) + 2; });
  test.expect_equal(test.read(out), expected, [&](std::size_t i) {
    return text::format("with '{}', (x + 2) * x + 2 at x = {}", options, i + 1);
  });
}

void expect_silence(Fixture& test, const Program& program, const Option& option) {
  test.judge_as(Severity::hazard);
  expect_no_objection(test, program, option.text, option.text);
  if (!test.shared_program()) return;
  // A compiler may object only to the first of several options, so then each is tried alone.
  for (const auto& other : standard_options)
    expect_no_objection(test, program, other.text, other.text);
}

void add_acceptance(Catalog& catalog, const Option& option) {
  auto kernel = arithmetic_with(option.text, option.shares);
  kernel.newest_standard = needs_newest_language(option);
  catalog.add({.id = id_of(option),
               .summary = text::format("{} is accepted without a warning", option.text),
               .spec = spec::api(option.anchor),
               .advice = text::format("Leave out {} on this device.", option.text),
               .needs = {api_of(option)},
               .after = {define_control},
               .kernel = kernel,
               .trigger = option.text},
              [option](Fixture& test) {
                check_build(
                    test, with_its_language(test, option),
                    [&](const Program& program) { expect_silence(test, program, option); },
                    Caching::defeated);
              });
}

void add_computation(Catalog& catalog, ProbeInfo info, const std::string& options, bool shares) {
  info.spec = spec::api("optimization-options");
  info.kernel = arithmetic_with(options, shares);
  info.trigger = options;
  info.family = info.id;
  catalog.add(std::move(info), [options](Fixture& test) {
    check_build(test, options,
                [&](const Program& program) { expect_polynomial(test, program, options); });
  });
}

void each_option_computes(Fixture& test) {
  for (const auto& option : standard_options) {
    if (!api_of(option).is_met(test.claims())) continue;
    test.in_case(option.text, [&] {
      // A refusal is the finding of the option's own probe.
      const auto program = test.program_from(test.source());
      if (!test.try_build(program, with_its_language(test, option)).ok())
        Fixture::skip("it is refused");
      expect_polynomial(test, program, option.text);
    });
  }
}

void expect_correct_rounding(Fixture& test, const Program& program) {
  constexpr std::size_t count = 64;
  Random random(7);
  const auto draw = [&](std::size_t) { return random.between(0.5, 1000); };
  const auto x = tabulate<cl_float>(count, draw);
  const auto y = tabulate<cl_float>(count, draw);
  const auto quotients = test.output<cl_float>(count);
  const auto roots = test.output<cl_float>(count);
  test.run(test.kernel(program, "divide_and_root"), {.global = count, .local = 1},
           {test.buffer(x), test.buffer(y), quotients, roots});
  test.expect_equal(test.read(quotients),
                    tabulate<cl_float>(count, [&](std::size_t i) { return x[i] / y[i]; }),
                    [&](std::size_t i) {
                      return text::format("with {}, {} / {}", correct_rounding, x[i], y[i]);
                    });
  test.expect_equal(
      test.read(roots), tabulate<cl_float>(count, [&](std::size_t i) { return std::sqrt(x[i]); }),
      [&](std::size_t i) { return text::format("with {}, sqrt({})", correct_rounding, x[i]); });
}

// The build should fail. If it does not, what matters is whether the promise is kept.
void unclaimed_rounding(Fixture& test) {
  expect_builds(test, "");
  const auto program = test.program_from(test.source());
  const auto status = test.try_build(program, correct_rounding);
  if (status.ok()) expect_correct_rounding(test, program);
  test.judge_as(Severity::note);
  test.phrase_next(
      text::format("{} is accepted, though the device does not claim it", correct_rounding));
  test.expect_refused(status, correct_rounding);
}

void add_rounding(Catalog& catalog) {
  const auto claimed =
      needs::property("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
  catalog.add({.id = "build.rounding.claimed",
               .summary = text::format("{} rounds division and sqrt correctly", correct_rounding),
               .spec = spec::api("math-intrinsics-options"),
               .advice = "Divide and take roots in double precision where the last bit matters.",
               .needs = {claimed, needs::opencl(1, 2),
                         needs::property("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_ROUND_TO_NEAREST")},
               .after = {define_control},
               .kernel = in_common_program("divide_and_root", {}, correct_rounding)},
              [](Fixture& test) {
                check_build(test, correct_rounding, [&](const Program& program) {
                  expect_correct_rounding(test, program);
                });
              });
  catalog.add(
      {.id = "build.rounding.unclaimed",
       .summary = text::format("{} is refused unless the device claims it", correct_rounding),
       .spec = spec::api("math-intrinsics-options"),
       .advice = "Ask CL_DEVICE_SINGLE_FP_CONFIG before relying on the option.",
       .needs = {lacking(claimed), needs::opencl(1, 2)},
       .after = {define_control},
       .kernel = {kernels::build::rounding, "", {}, correct_rounding}},
      unclaimed_rounding);
}

void add_effect(Catalog& catalog, ProbeInfo info, const std::string& what, cl_int expected) {
  info.after = {define_control};
  info.family = info.id;
  info.trigger = info.kernel.own_options;
  const auto subject = text::format("with {}, {}", info.kernel.own_options, what);
  catalog.add(std::move(info), [=](Fixture& test) {
    test.shared_or_alone(
        [&] { test.expect_all(reported_by(test, test.kernel()), expected, subject); });
  });
}

void add_effects(Catalog& catalog) {
  auto relaxed_macro = arithmetic_with("-cl-fast-relaxed-math");
  relaxed_macro.name = "relaxed_macro";
  add_effect(catalog,
             {.id = "build.effect.fast-relaxed-math",
              .summary = "-cl-fast-relaxed-math defines __FAST_RELAXED_MATH__",
              .spec = spec::api("optimization-options"),
              .advice = "Pass a macro of your own beside the option.",
              .kernel = relaxed_macro},
             "__FAST_RELAXED_MATH__ (-1 if undefined)", 1);
  // Away from the relaxing options, which might narrow doubles too.
  add_effect(catalog,
             {.id = "build.effect.single-precision-constant",
              .summary = "-cl-single-precision-constant makes floats of double literals",
              .spec = spec::api("math-intrinsics-options"),
              .advice = "Write the suffix f on each literal.",
              .needs = {needs::fp64()},
              .kernel = in_common_program("double_literals", {}, "-cl-single-precision-constant")},
             "(int)(16777217.0 - 16777216.0)", 0);
  add_computation(catalog,
                  {.id = "build.effect.opt-disable",
                   .summary = "a kernel built with -cl-opt-disable computes the same",
                   .advice = "Leave out -cl-opt-disable.",
                   .after = {"build.option.opt-disable"}},
                  "-cl-opt-disable", false);
  add_computation(catalog,
                  {.id = "build.effect.relaxed-math",
                   .summary = "exact arithmetic stays exact under all the relaxing options at once",
                   .advice = "Leave out the options that relax arithmetic.",
                   .after = {"build.option.fast-relaxed-math", "build.option.mad-enable",
                             "build.option.no-signed-zeros", "build.option.denorms-are-zero"}},
                  "-cl-fast-relaxed-math -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero",
                  true);
  catalog.add({.id = "build.effect.each-option",
               .summary = "a kernel computes the same under each standard option",
               .spec = spec::api("compiler-options"),
               .advice = "Leave out that option.",
               .after = {"build.effect.opt-disable"},
               .kernel = {kernels::build::arithmetic},
               .deep = true},
              each_option_computes);
}

}  // namespace

void add_options(Catalog& catalog) {
  for (const auto& option : standard_options) add_acceptance(catalog, option);
  add_effects(catalog);
  add_rounding(catalog);
}

}  // namespace clprobe::probes::building
