// The forms in which source text arrives.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr cl_int answer = 42;

std::string plain() { return std::string(kernels::build::plain.content); }

Program program_of(Rig& rig, const text::Strings& pieces, const std::vector<std::size_t>& lengths) {
  std::vector<Operand> strings;
  for (const auto& piece : pieces) strings.emplace_back(rig.string(piece, "source"));
  const auto& context = rig.context();
  const auto list = rig.list<const char*>(strings);
  if (lengths.empty()) {
    return rig.create(cl::CreateProgramWithSource, context, pieces.size(), list, nullptr);
  }
  return rig.create(cl::CreateProgramWithSource, context, pieces.size(), list, rig.sizes(lengths));
}

void expect_answer(Rig& rig, const Program& program, const std::string& what) {
  rig.expect_success(rig.try_build(program, ""), what);
  rig.expect_all(reported_by(rig, program), answer, "the result of " + what);
}

// The cuts fall inside words, so that nothing may be put between the strings.
void several_strings(Rig& rig) {
  const auto source = rig.source();
  const auto cut = source.find("42") + 1;
  const auto program =
      program_of(rig, {source.substr(0, 3), "", source.substr(3, cut - 3), source.substr(cut)}, {});
  expect_answer(rig, program, "a source in four strings");
  rig.expect_text(rig.query_text(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_SOURCE)), {source},
                  "CL_PROGRAM_SOURCE");
}

void given_lengths(Rig& rig) {
  const auto source = rig.source();
  const std::string beyond = " @ past the given length @";
  const auto program = program_of(
      rig, {source.substr(0, 7) + beyond, source.substr(7, 5), source.substr(12) + beyond},
      {7, 0, source.size() - 12});
  expect_answer(rig, program, "a source in strings with lengths");
}

void length_with_terminator(Rig& rig) {
  const auto source = rig.source();
  expect_builds(rig, program_of(rig, {source}, {source.size() + 1}), "",
                "a source whose length counts its final zero");
}

void source_is_copied(Rig& rig) {
  const auto source = rig.string(rig.source(), "source");
  const auto& context = rig.context();
  const auto program =
      rig.create(cl::CreateProgramWithSource, context, 1, rig.list<const char*>({source}), nullptr);
  rig.store(source, std::vector<char>(6, '@'));
  expect_builds(rig, program, "", "a source whose memory was reused before the build");
}

void add_strings(Catalog& catalog) {
  const auto add = [&](const std::string& id, const char* summary, Severity severity,
                       const char* advice, void (*body)(Rig&)) {
    catalog.add({.id = id,
                 .summary = summary,
                 .spec = spec::api("clCreateProgramWithSource"),
                 .advice = advice,
                 .severity = severity,
                 .kernel = {kernels::build::plain},
                 .family = id},
                body);
  };
  constexpr const char* one_string = "Pass one string that ends in a zero, and no lengths.";
  add("build.source.strings", "several strings are joined with nothing between them",
      Severity::violation, one_string, several_strings);
  add("build.source.lengths", "a string ends at its given length, or at its zero if that is 0",
      Severity::violation, one_string, given_lengths);
  add("build.source.counted-zero", "a length that counts the final zero does no harm",
      Severity::hazard, one_string, length_with_terminator);
  add("build.source.copied", "the source's memory can be reused once the program exists",
      Severity::violation, "Keep the source until the build is over.", source_is_copied);
}

std::string with_windows_line_ends() {
  return text::replace_all(
      "#define ANSWER \\\n  42\n// A comment.\n" + text::replace_all(plain(), "42", "ANSWER"), "\n",
      "\r\n");
}

struct Form {
  const char* name;
  const char* what;
  std::string (*write)();
  const char* advice;
};

// The specification is silent on all of these, and editors and generators produce them all.
constexpr Form forms[] = {
    {"crlf", "a source with CRLF line ends", with_windows_line_ends, "Convert line ends to LF."},
    {"non-ascii", "a source with UTF-8 and Latin-1 in comments",
     [] {
       return "// Gr\xC3\xB6\xC3\x9F"
              "e, \xE9\x9D\xA2\xE7\xA7\xAF\n/* \xA9 */\n" +
              plain();
     },
     "Keep the source to ASCII."},
    {"byte-order-mark", "a source that starts with a byte order mark",
     [] { return "\xEF\xBB\xBF// A comment.\n\n" + plain(); },
     "Save the source without a byte order mark."},
    {"no-final-newline", "a source that ends in a comment without a newline",
     [] { return plain() + "// The end."; }, "End the source with a newline."},
};

}  // namespace

void add_sources(Catalog& catalog) {
  add_strings(catalog);
  for (const auto& form : forms) {
    const auto id = std::string("build.source.") + form.name;
    catalog.add({.id = id,
                 .summary = text::format("{} builds", form.what),
                 .spec = spec::api("clCreateProgramWithSource"),
                 .advice = form.advice,
                 .severity = Severity::hazard,
                 .kernel = {Source::verbatim(id, form.write())},
                 .family = id},
                [form](Rig& rig) {
                  const auto program = rig.program_from(rig.source());
                  expect_builds(rig, program, "", form.what);
                  rig.kernel(program, "report");
                });
  }
  catalog.add({.id = "build.source.long-line",
               .summary = "a source with a line of 10,000 characters builds",
               .spec = spec::api("clCreateProgramWithSource"),
               .advice = "Break up long lines.",
               .severity = Severity::hazard,
               .kernel = in_common_program("last_entry"),
               .family = "build.source.long-line"},
              [](Rig& rig) {
                check_build(rig, "",
                            [&](const Program& program) { rig.kernel(program, "last_entry"); });
              });
}

}  // namespace clprobe::probes::building
