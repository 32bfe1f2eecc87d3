// The -D option, and how a string of options is cut into words.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* use_the_source = "Put a #define line in front of the source instead.";

// The forms that the specification gives, which share one build.
void add_plain_forms(Catalog& catalog) {
  struct Form {
    const char* name;
    const char* summary;
    const char* option;
    cl_int expected;
  };
  const std::vector<Form> forms{
      {"value", "-D name=value defines a macro", "-D COUNT=16", 16},
      {"flag", "-D name defines a macro as 1", "-D FLAG", 1},
      {"empty", "-D name= defines an empty macro", "-D NOTHING=", 3},
      {"expression", "a -D value can hold operators and other macros", "-D AREA=(COUNT+1)*-2", -34},
      {"type", "a -D value can name a type", "-D VECTOR=short4", 8},
      {"equals-sign", "a -D value can hold '='", "-D IS_SIXTEEN=(COUNT==16)", 7},
  };
  text::Strings options;
  for (const auto& form : forms) options.emplace_back(form.option);
  for (cl_int choice = 0; const auto& form : forms) {
    catalog.add(
        {.id = std::string("build.define.") + form.name,
         .summary = form.summary,
         .spec = spec::api("preprocessor-options"),
         .advice = use_the_source,
         .after = choice == 0 ? text::Strings{} : text::Strings{define_control},
         .kernel = {kernels::build::defines, "report", {form.name}, text::join(options, " ")}},
        [form, choice](Rig& rig) {
          const auto out = rig.output<cl_int>(1);
          rig.run(rig.kernel(), {.global = 1, .local = 1}, {out, choice});
          rig.expect_all(rig.read(out), form.expected, text::format("with '{}'", form.option));
        });
    ++choice;
  }
}

// Another way to write "-D BLOCK_SIZE=16 -D BINS=8". The source checks both values.
struct Spelling {
  const char* id;
  const char* summary;
  std::string options;
  Severity severity;
  const char* advice;
  const char* family = nullptr;  // by default it has one of its own
};

void add_spellings(Catalog& catalog, const std::vector<Spelling>& spellings) {
  for (const auto& spelling : spellings) {
    const ProbeInfo info{.id = spelling.id,
                         .summary = spelling.summary,
                         .spec = spec::api("preprocessor-options"),
                         .advice = spelling.advice,
                         .severity = spelling.severity,
                         .after = {define_control},
                         .kernel = {kernels::build::settings, "", {}, spelling.options},
                         .family = spelling.family != nullptr ? spelling.family : spelling.id};
    catalog.add(spelling.options.find_first_of("\t\n") != std::string::npos
                    ? in_a_fresh_process(info)
                    : info,
                [options = spelling.options](Rig& rig) { expect_builds(rig, options); });
  }
}

// As long as those that tuning libraries pass.
std::string many_definitions() {
  std::string options = "-D BLOCK_SIZE=16";
  for (int i = 0; i < 300; ++i) options += text::format(" -D TUNING_PARAMETER_{0}={0}", i);
  return options + " -D BINS=TUNING_PARAMETER_8";
}

}  // namespace

void add_defines(Catalog& catalog) {
  add_plain_forms(catalog);
  add_spellings(
      catalog,
      {{"build.define.one-letter", "a -D name can be a single letter",
        "-D A -D BLOCK_SIZE=16 -D BINS=8*A", Severity::violation,
        "Give macros longer names, or define them in the source."},
       {"build.define.like-an-option", "a -D value can hold what looks like an option",
        "-D BLOCK_SIZE=18-gap -D gap=2 -D BINS=9-width -D width=1", Severity::violation,
        use_the_source},
       {"build.define.many", "300 definitions fit in the options", many_definitions(),
        Severity::violation, use_the_source},
       {"build.define.attached", "-DNAME works without a space", "-DBLOCK_SIZE=16 -DBINS=8",
        Severity::hazard, "Put a space after -D."},
       {"build.define.twice", "the later of two definitions of a name wins",
        "-D BINS=4 -D BLOCK_SIZE=16 -D BINS=8", Severity::hazard, "Define each name once."},
       {"build.define.parameters", "-D can define a macro with parameters",
        "-D TIMES(x,y)=((x)*(y)) -D BLOCK_SIZE=TIMES(4,4) -D BINS=8", Severity::hazard,
        use_the_source},
       {"build.define.quoted", "double quotes keep a -D value with spaces together",
        "-D BLOCK_SIZE=\"(10 + 6)\" -D BINS=8", Severity::hazard,
        "Leave spaces and quotes out of -D values, or define the macro in the source."}});
}

void add_whitespace(Catalog& catalog) {
  constexpr const char* single_spaces = "Separate options with single spaces.";
  add_spellings(
      catalog,
      {{"build.whitespace.outer", "spaces before and after the options are ignored",
        " -D BLOCK_SIZE=16 -D BINS=8 ", Severity::hazard,
        "Trim the options: strip the spaces from both ends."},
       {"build.whitespace.repeated", "several spaces separate options as one does",
        "-D  BLOCK_SIZE=16   -D BINS=8", Severity::hazard, single_spaces},
       {"build.whitespace.tab", "a tab separates options", "-D BLOCK_SIZE=16\t-D BINS=8",
        Severity::hazard, single_spaces, "build.whitespace"},
       {"build.whitespace.newline", "a newline separates options", "-D BLOCK_SIZE=16\n-D BINS=8",
        Severity::hazard, single_spaces, "build.whitespace"}});
}

}  // namespace clprobe::probes::building
