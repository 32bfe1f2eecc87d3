// The -I option.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* control = "build.include.folder";
constexpr const char* right_header = "#define BINS 8\n";
constexpr const char* paste_it = "Paste the header into the source.";

struct Layout {
  const char* name;
  const char* summary;
  const char* options;
  std::vector<std::pair<const char*, const char*>> files;
  Severity severity;
  const char* advice;
};

std::vector<Layout> layouts() {
  return {
      {"folder",
       "-I adds a folder to search for headers",
       "-I $SCRATCH/plain",
       {{"plain/settings.h", right_header}},
       Severity::violation,
       paste_it},
      {"quoted",
       "the folder after -I can stand in double quotes",
       "-I \"$SCRATCH/quoted\"",
       {{"quoted/settings.h", right_header}},
       Severity::violation,
       "Leave out the quotes, and use a folder whose path has no space."},
      {"like-an-option",
       "the folder after -I can have '-g' or '-w' in its name",
       "-I $SCRATCH/linux-gnu-w64",
       {{"linux-gnu-w64/settings.h", right_header}},
       Severity::violation,
       "Copy the headers to a folder whose path has no hyphen."},
      {"nested",
       "a header can include others, beside itself and from a second -I folder",
       "-I $SCRATCH/outer -I $SCRATCH/other",
       {{"outer/settings.h", "#include \"detail/middle.h\"\n"},
        {"outer/detail/middle.h", "#include \"beside.h\"\n"},
        {"outer/detail/beside.h", "#include <inner.h>\n"},
        {"other/inner.h", right_header}},
       Severity::hazard,
       "Keep all headers in one folder."},
      {"order",
       "-I folders are searched in order, passing over one that does not exist",
       "-I $SCRATCH/absent -I $SCRATCH/early/ -I $SCRATCH/late",
       {{"early/settings.h", right_header}, {"late/settings.h", "#define BINS 9\n"}},
       Severity::hazard,
       "Name only folders that exist, and give no two headers one name."},
      {"attached",
       "-Ifolder works without a space",
       "-I$SCRATCH/attached",
       {{"attached/settings.h", right_header}},
       Severity::hazard,
       "Put a space after -I."},
      {"non-ascii",
       "the folder after -I can have letters beyond ASCII in its name",
       "-I $SCRATCH/caf\xC3\xA9",
       {{"caf\xC3\xA9/settings.h", right_header}},
       Severity::hazard,
       "Copy the headers to a folder whose path is plain ASCII."},
  };
}

constexpr const char* in_double_quotes = "-I \"$SCRATCH/dir with space\"";

std::string other_quoting_that_works(Rig& rig) {
  std::string working = "none";
  for (const auto& way : {std::pair{"backslash", "-I $SCRATCH/dir\\ with\\ space"},
                          std::pair{"single-quotes", "-I '$SCRATCH/dir with space'"}}) {
    if (working != "none") break;
    rig.in_case(text::format("'{}'", way.second), [&] {
      if (rig.try_build(rig.program_from(rig.source()), way.second).ok()) working = way.first;
    });
  }
  return working;
}

void path_with_a_space(Rig& rig) {
  rig.scratch_file("dir with space/settings.h", right_header);
  const auto program = rig.program_from(rig.source());
  const auto status = rig.try_build(program, in_double_quotes);
  rig.fact("include_path_quoting", status.ok() ? "double-quotes" : other_quoting_that_works(rig));
  if (!status.ok()) rig.attach_log(rig.build_log(program).view());
  rig.expect_success(status, text::format("a build with '{}'", in_double_quotes));
  expect_build_status(rig, program, NAMED(CL_BUILD_SUCCESS), "after a build");
}

}  // namespace

void add_includes(Catalog& catalog) {
  for (const auto& layout : layouts()) {
    const auto id = std::string("build.include.") + layout.name;
    catalog.add({.id = id,
                 .summary = layout.summary,
                 .spec = spec::api("preprocessor-options"),
                 .advice = layout.advice,
                 .severity = layout.severity,
                 .after = {id == control ? define_control : control},
                 .kernel = {kernels::build::includer, "", {}, layout.options},
                 .family = id},
                [layout](Rig& rig) {
                  for (const auto& [path, content] : layout.files) rig.scratch_file(path, content);
                  expect_builds(rig, layout.options);
                });
  }
  catalog.add({.id = "build.include.space",
               .summary = "the folder after -I can have a space in its name, in double quotes",
               .spec = spec::api("preprocessor-options"),
               .advice = "Copy the headers to a folder whose path has no space.",
               .after = {control},
               .kernel = {kernels::build::includer, "", {}, in_double_quotes},
               .family = "build.include.quoted"},
              path_with_a_space);
}

}  // namespace clprobe::probes::building
