// The forms in which source text arrives.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr cl_int answer = 42;

std::string plain() { return std::string(kernels::build::plain.content); }

Program program_of(Fixture& test, const text::Strings& pieces,
                   const std::vector<std::size_t>& lengths) {
  std::vector<Operand> strings;
  for (const auto& piece : pieces) strings.emplace_back(test.string(piece, "source"));
  const auto& context = test.context();
  const auto list = test.list<const char*>(strings);
  if (lengths.empty()) {
    return test.create(cl::CreateProgramWithSource, context, pieces.size(), list, nullptr);
  }
  return test.create(cl::CreateProgramWithSource, context, pieces.size(), list,
                     test.sizes(lengths));
}

void expect_answer(Fixture& test, const Program& program, const std::string& what) {
  test.expect_success(test.try_build(program, ""), what);
  test.expect_all(reported_by(test, program), answer, "the result of " + what);
}

// The cuts fall inside words, so that nothing may be put between the strings.
void several_strings(Fixture& test) {
  const auto source = test.source();
  const auto cut = source.find("42") + 1;
  const auto program = program_of(
      test, {source.substr(0, 3), "", source.substr(3, cut - 3), source.substr(cut)}, {});
  expect_answer(test, program, "a source in four strings");
  test.expect_text(test.query_text(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_SOURCE)), {source},
                   "CL_PROGRAM_SOURCE");
}

void given_lengths(Fixture& test) {
  const auto source = test.source();
  const std::string beyond = " @ past the given length @";
  const auto program = program_of(
      test, {source.substr(0, 7) + beyond, source.substr(7, 5), source.substr(12) + beyond},
      {7, 0, source.size() - 12});
  expect_answer(test, program, "a source in strings with lengths");
}

void length_with_terminator(Fixture& test) {
  const auto source = test.source();
  expect_builds(test, program_of(test, {source}, {source.size() + 1}), "",
                "a source whose length counts its final zero");
}

void source_is_copied(Fixture& test) {
  const auto source = test.string(test.source(), "source");
  const auto& context = test.context();
  const auto program = test.create(cl::CreateProgramWithSource, context, 1,
                                   test.list<const char*>({source}), nullptr);
  test.store(source, std::vector<char>(6, '@'));
  expect_builds(test, program, "", "a source whose memory was reused before the build");
}

void add_strings(Catalog& catalog) {
  const auto add = [&](const std::string& id, const char* summary, Severity severity,
                       const char* advice, void (*body)(Fixture&)) {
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
                [form](Fixture& test) {
                  const auto program = test.program_from(test.source());
                  expect_builds(test, program, "", form.what);
                  test.kernel(program, "report");
                });
  }
  catalog.add({.id = "build.source.long-line",
               .summary = "a source with a line of 10,000 characters builds",
               .spec = spec::api("clCreateProgramWithSource"),
               .advice = "Break up long lines.",
               .severity = Severity::hazard,
               .kernel = in_common_program("last_entry"),
               .family = "build.source.long-line"},
              [](Fixture& test) {
                check_build(test, "",
                            [&](const Program& program) { test.kernel(program, "last_entry"); });
              });
}

}  // namespace clprobe::probes::building
