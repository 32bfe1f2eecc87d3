// The -D option.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* use_the_source = "Put a #define line in front of the source instead.";

// As long as those that tuning libraries pass.
std::string many_definitions() {
  std::string options = "-D FIRST_OF_MANY=16";
  for (int i = 0; i < 300; ++i) options += text::format(" -D TUNING_PARAMETER_{0}={0}", i);
  return options + " -D LAST_OF_MANY=TUNING_PARAMETER_8";
}

// Options that define names of their own, and so can stand beside the others in one build.
struct Definition {
  const char* name;
  const char* summary;
  std::string options;
  cl_int expected;
  bool is_plain = true;  // the specification gives the form, and such failures are one oddity
  Severity severity = Severity::violation;
  const char* advice = use_the_source;
  bool crashes_some = false;  // such forms share a program only with each other
  const char* subject = "";
};

std::vector<Definition> definitions() {
  return {
      {"value", "-D name=value defines a macro", "-D COUNT=16", 16},
      {"flag", "-D name defines a macro as 1", "-D FLAG", 1},
      {"empty", "-D name= defines an empty macro", "-D NOTHING=", 3},
      {"expression", "a -D value can hold operators and other macros",
       "-D SIDE=16 -D AREA=(SIDE+1)*-2", -34},
      {"type", "a -D value can name a type", "-D VECTOR=short4", 8},
      {"equals-sign", "a -D value can hold '='", "-D LENGTH=16 -D IS_SIXTEEN=(LENGTH==16)", 7},
      // No name may be that of a parameter in a driver's own header, as "width" is in Intel's.
      {"like-an-option", "a -D value can hold what looks like an option",
       "-D ROWS=18-gap -D gap=2 -D COLUMNS=9-waste -D waste=1", 1608, false},
      {"many", "300 definitions fit in the options", many_definitions(), 1608, false},
      {"attached", "-DNAME works without a space", "-DTILE=16 -DBANKS=8", 1608, false,
       Severity::hazard, "Put a space after -D."},
      {"twice", "the later of two definitions of a name wins", "-D DEPTH=4 -D HEIGHT=16 -D DEPTH=8",
       1608, false, Severity::hazard, "Define each name once."},
      {"parameters", "-D can define a macro with parameters",
       "-D TIMES(x,y)=((x)*(y)) -D PRODUCT=TIMES(4,4)", 16, false, Severity::hazard},
      {"one-letter", "a -D name can be a single letter", "-D A", 8, false, Severity::violation,
       "Give macros longer names, or use #define.", true, "a -D name of one letter"},
      {"quoted", "double quotes keep a -D value with spaces together", "-D SUM=\"(10 + 6)\"", 16,
       false, Severity::hazard,
       "Leave spaces and quotes out of -D values, or define the macro in the source.", true,
       "a -D value in double quotes"},
  };
}

void expect_defined(Fixture& test, const Definition& definition) {
  check_build(test, definition.options, [&](const Program& program) {
    const auto out = test.output<cl_int>(1);
    test.run(test.kernel(program, "defined_value"), {.global = 1, .local = 1},
             {out, test.choice()});
    test.expect_all(test.read(out), definition.expected,
                    "with " + quoted_options(definition.options));
  });
}

}  // namespace

void add_defines(Catalog& catalog) {
  for (const auto& definition : definitions()) {
    const auto id = std::string("build.define.") + definition.name;
    auto kernel = in_common_program("defined_value", {definition.name}, definition.options);
    if (definition.crashes_some) kernel.source = kernels::build::defines;
    catalog.add({.id = id,
                 .summary = definition.summary,
                 .subject = definition.subject,
                 .spec = spec::api("preprocessor-options"),
                 .advice = definition.advice,
                 .severity = definition.severity,
                 .after = id == define_control ? text::Strings{} : text::Strings{define_control},
                 .kernel = kernel,
                 .family = definition.is_plain ? "build.define" : id},
                [definition](Fixture& test) { expect_defined(test, definition); });
  }
}

}  // namespace clprobe::probes::building
