// The -I option.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* control = "build.include.folder";
constexpr const char* right_header = "#define BINS 8\n";
constexpr const char* paste_it = "Paste the header into the source.";

// The source includes "<name>.h", so that no layout can find the header of another.
struct Layout {
  const char* name;
  const char* summary;
  const char* options;
  std::vector<std::pair<const char*, const char*>> files;
  Severity severity;
  const char* advice;
  bool shares = true;
  const char* subject = "";
};

std::vector<Layout> layouts() {
  return {
      {"folder",
       "-I adds a folder to search for headers",
       "-I $SCRATCH/plain",
       {{"plain/folder.h", right_header}},
       Severity::violation,
       paste_it},
      {"quoted",
       "the folder after -I can stand in double quotes",
       "-I \"$SCRATCH/quoted\"",
       {{"quoted/quoted.h", right_header}},
       Severity::violation,
       "Leave out the quotes, and use a folder whose path has no space.",
       false,
       "a program whose -I folder is in double quotes"},
      {"like-an-option",
       "the folder after -I can have '-g' or '-w' in its name",
       "-I $SCRATCH/linux-gnu-w64",
       {{"linux-gnu-w64/like-an-option.h", right_header}},
       Severity::violation,
       "Copy the headers to a folder whose path has no hyphen."},
      {"nested",
       "a header can include others, beside itself and from a second -I folder",
       "-I $SCRATCH/outer -I $SCRATCH/other",
       {{"outer/nested.h", "#include \"detail/middle.h\"\n"},
        {"outer/detail/middle.h", "#include \"beside.h\"\n"},
        {"outer/detail/beside.h", "#include <inner.h>\n"},
        {"other/inner.h", right_header}},
       Severity::hazard,
       "Keep all headers in one folder."},
      {"order",
       "-I folders are searched in order, passing over one that does not exist",
       "-I $SCRATCH/absent -I $SCRATCH/early/ -I $SCRATCH/late",
       {{"early/order.h", right_header}, {"late/order.h", "#define BINS 9\n"}},
       Severity::hazard,
       "Name only folders that exist, and give no two headers one name."},
      {"attached",
       "-Ifolder works without a space",
       "-I$SCRATCH/attached",
       {{"attached/attached.h", right_header}},
       Severity::hazard,
       "Put a space after -I."},
      {"non-ascii",
       "the folder after -I can have letters beyond ASCII in its name",
       "-I $SCRATCH/caf\xC3\xA9",
       {{"caf\xC3\xA9/non-ascii.h", right_header}},
       Severity::hazard,
       "Copy the headers to a folder whose path is plain ASCII."},
  };
}

Source including(const text::Strings& layout_names) {
  std::vector<Source> pieces;
  for (const auto& name : layout_names) {
    pieces.push_back(Source(kernels::build::includer).replacing({{"LAYOUT", name}}));
  }
  pieces.emplace_back(kernels::build::plain);
  return Source::joined("including " + text::join(layout_names, ", "), std::move(pieces));
}

void write_headers(Fixture& test, const Layout& layout) {
  for (const auto& [path, content] : layout.files) test.scratch_file(path, content);
}

void header_is_found(Fixture& test, const Layout& layout) {
  write_headers(test, layout);
  // In a case, so that a reproducer leaves them out.
  test.in_case("the headers of a shared program", [&] {
    for (const auto& other : layouts()) write_headers(test, other);
  });
  check_build(test, layout.options,
              [&](const Program& program) { test.kernel(program, "report"); });
}

constexpr const char* in_double_quotes = "-I \"$SCRATCH/dir with space\"";

std::string other_quoting_that_works(Fixture& test) {
  std::string working = "none";
  for (const auto& way : {std::pair{"backslash", "-I $SCRATCH/dir\\ with\\ space"},
                          std::pair{"single-quotes", "-I '$SCRATCH/dir with space'"}}) {
    if (working != "none") break;
    test.in_case(text::format("'{}'", way.second), [&] {
      if (test.try_build(test.program_from(test.source()), way.second).ok()) working = way.first;
    });
  }
  return working;
}

void path_with_a_space(Fixture& test) {
  test.scratch_file("dir with space/space.h", right_header);
  const auto program = test.program_from(test.source());
  const auto status = test.try_build(program, in_double_quotes);
  test.fact("include_path_quoting", status.ok() ? "double-quotes" : other_quoting_that_works(test));
  if (!status.ok()) test.attach_log(test.build_log(program).view());
  test.expect_success(status, text::format("a build with '{}'", in_double_quotes));
  expect_build_status(test, program, NAMED(CL_BUILD_SUCCESS), "after a build");
}

}  // namespace

void add_includes(Catalog& catalog) {
  text::Strings names;
  for (const auto& layout : layouts()) {
    if (layout.shares) names.emplace_back(layout.name);
  }
  const auto shared = including(names);
  for (const auto& layout : layouts()) {
    const auto id = std::string("build.include.") + layout.name;
    catalog.add({.id = id,
                 .summary = layout.summary,
                 .subject = layout.subject,
                 .spec = spec::api("preprocessor-options"),
                 .advice = layout.advice,
                 .severity = layout.severity,
                 .after = {id == control ? define_control : control},
                 .kernel = {.source = layout.shares ? shared : including({layout.name}),
                            .name = "report",
                            .parts = {layout.name},
                            .own_options = layout.options},
                 .family = id},
                [layout](Fixture& test) { header_is_found(test, layout); });
  }
  catalog.add({.id = "build.include.space",
               .summary = "the folder after -I can have a space in its name, in double quotes",
               .subject = "a program whose -I folder has a space in its name",
               .spec = spec::api("preprocessor-options"),
               .advice = "Copy the headers to a folder whose path has no space.",
               .after = {control},
               .kernel = {including({"space"}), "", {}, in_double_quotes},
               .family = "build.include.quoted"},
              path_with_a_space);
}

}  // namespace clprobe::probes::building
