// What the compiler says of bad options and bad source.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* marker = "mind_the_gap";
constexpr const char* warning_control = "build.log.warning";
constexpr std::size_t faulty_line = 137;

// A crash is a violation. A driver may have options of its own, so taking one is not.
void expect_options_refused(Fixture& test, const text::Strings& mistakes) {
  for (const auto& options : mistakes) {
    test.in_case("'" + options + "'", [&] {
      const auto status = test.try_build(test.program_from(test.source()), options);
      test.judge_as(Severity::note);
      test.phrase_next("the malformed options '" + options + "' are accepted");
      test.expect_refused(status, "the mistake");
    });
  }
}

void add_bad_options(Catalog& catalog) {
  struct Mistake {
    const char* name;
    const char* summary;
    text::Strings options;
    const char* advice;
  };
  const std::vector<Mistake> mistakes{
      {"unknown",
       "an unknown option is refused",
       {"-cl-no-such-option"},
       "Check the spelling of each option yourself."},
      {"stray-word",
       "a word that is no option is refused",
       {"-D BINS=8 stray"},
       "Check that no value in the options holds a space."},
      {"bare-define",
       "options that end in a bare -D or -I are refused",
       {"-D BINS=8 -D", "-I"},
       "Check that no empty name or path follows -D or -I."},
      {"no-such-std",
       "-cl-std with a version that does not exist is refused",
       {"-cl-std=CL9.9"},
       "Check the version after -cl-std yourself."},
  };
  for (const auto& mistake : mistakes) {
    const ProbeInfo info{.id = std::string("build.bad-option.") + mistake.name,
                         .summary = mistake.summary,
                         .spec = spec::api("clBuildProgram"),
                         .advice = mistake.advice,
                         .after = {define_control},
                         .kernel = {kernels::build::plain, "", {}, mistake.options.front()}};
    catalog.add(
        info.id.ends_with("stray-word") ? in_a_fresh_process(info) : info,
        [options = mistake.options](Fixture& test) { expect_options_refused(test, options); });
  }
}

void warning_is_logged(Fixture& test) {
  const auto program = expect_builds(test, "", Caching::defeated);
  test.expect_text(test.build_log(program), {marker}, "the log of a build with a #warning");
}

void warning_is_silenced(Fixture& test) {
  const auto program = expect_builds(test, "-w", Caching::defeated);
  expect_no_objection(test, program, marker, "in spite of -w, #warning");
}

void warning_is_an_error(Fixture& test) {
  const auto status =
      test.try_build(test.program_from(test.source(), Caching::defeated), "-Werror");
  test.expect_refused(status, "with -Werror, a source with a warning");
}

void warning_is_no_error_again(Fixture& test) {
  warning_is_an_error(test);
  const auto status = test.try_build(test.program_from(test.source(), Caching::defeated), "");
  test.expect_success(status, "after another program's build with -Werror, a warning without it");
}

void add_warnings(Catalog& catalog) {
  catalog.add({.id = warning_control,
               .summary = "a warning reaches the build log, and does not fail the build",
               .spec = spec::api("clGetProgramBuildInfo"),
               .advice = "Look for warnings with another driver's compiler.",
               .severity = Severity::note,
               .kernel = {kernels::build::warning},
               .family = warning_control},
              warning_is_logged);
  // A compiler may keep these options for the rest of its process, which would mislead later
  // probes.
  catalog.add({.id = "build.warnings.clean-source",
               .summary = "a source without a flaw builds with -Werror",
               .spec = spec::api("compiler-options"),
               .advice = "Leave out -Werror.",
               .severity = Severity::hazard,
               .after = {define_control},
               .kernel = {kernels::build::plain, "", {}, "-Werror"},
               .trigger = "-Werror",
               .isolation = Isolation::damaging},
              [](Fixture& test) { expect_builds(test, "-Werror", Caching::defeated); });
  catalog.add({.id = "build.warnings.as-errors",
               .summary = "-Werror makes a warning fail the build",
               .spec = spec::api("compiler-options"),
               .advice = "Search the build log for warnings yourself.",
               .after = {warning_control, "build.warnings.clean-source"},
               .kernel = {kernels::build::warning, "", {}, "-Werror"},
               .trigger = "-Werror",
               .isolation = Isolation::damaging},
              warning_is_an_error);
  catalog.add({.id = "build.warnings.forgotten",
               .summary = "-Werror holds only for the build that is given it",
               .spec = spec::api("compiler-options"),
               .advice = "Give -Werror to every build of a process, or to none.",
               .after = {"build.warnings.as-errors"},
               .kernel = {kernels::build::warning},
               .isolation = Isolation::damaging},
              warning_is_no_error_again);
  catalog.add({.id = "build.warnings.silenced",
               .summary = "-w keeps warnings out of the log",
               .spec = spec::api("compiler-options"),
               .advice = "Judge a build by its status, not by whether its log is empty.",
               .after = {warning_control, define_control},
               .kernel = {kernels::build::warning, "", {}, "-w"},
               .family = "build.warnings.silenced",
               .isolation = Isolation::damaging},
              warning_is_silenced);
}

Program expect_build_failure(Fixture& test, const std::string& what) {
  auto program = test.program_from(test.source());
  test.expect_refused(test.try_build(program, ""), what);
  return program;
}

void error_is_reported(Fixture& test) {
  const auto program = expect_build_failure(test, "a source with an undeclared name");
  expect_build_status(test, program, NAMED(CL_BUILD_ERROR), "after a failed build");
  test.judge_as(Severity::hazard);
  test.expect_text(test.build_log(program), {"never_declared"}, "the log of the failed build");
}

void error_has_its_line(Fixture& test) {
  const auto log = test.build_log(expect_build_failure(test, "a source with an undeclared name"));
  test.phrase_next(text::format("the log does not place an error on its line, {}", faulty_line));
  text::Strings forms;
  for (const auto* before : {":", " ", "("}) forms.push_back(before + std::to_string(faulty_line));
  test.expect_text(log, forms, "the line of the error in the log");
}

void add_errors(Catalog& catalog) {
  const Source undeclared(kernels::build::undeclared);
  catalog.add({.id = "build.log.error",
               .summary = "an error fails the build, and the log names it",
               .spec = spec::api("clGetProgramBuildInfo"),
               .advice = "Look for the error with another driver's compiler.",
               .kernel = {undeclared}},
              error_is_reported);
  catalog.add({.id = "build.log.line-number",
               .summary = "the log gives the line of an error as it is in the source",
               .spec = spec::api("clGetProgramBuildInfo"),
               .advice = "Start the source with '#line 2'.",
               .severity = Severity::note,
               .after = {"build.log.error"},
               .kernel = {Source::verbatim(
                   "an error far down", std::string(faulty_line - 2, '\n') + undeclared.whole())}},
              error_has_its_line);
  catalog.add({.id = "build.refusal.error-directive",
               .summary = "#error fails the build",
               .spec = spec::c("preprocessor-directives-and-macros"),
               .advice = "Check the settings on the host.",
               .kernel = {kernels::build::settings}},
              [](Fixture& test) { expect_build_failure(test, "a source that reaches #error"); });
  catalog.add(
      {.id = "build.refusal.undefined-function",
       .summary = "a call of a function that is defined nowhere fails the build",
       .spec = spec::api("clBuildProgram"),
       .advice = "Check that each declared function has a body: the build will not tell.",
       .severity = Severity::hazard,
       .kernel = {kernels::build::unresolved}},
      [](Fixture& test) { expect_build_failure(test, "a call of a function without a body"); });
}

}  // namespace

void add_diagnostics(Catalog& catalog) {
  add_bad_options(catalog);
  add_warnings(catalog);
  add_errors(catalog);
}

}  // namespace clprobe::probes::building
