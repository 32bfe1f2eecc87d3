// Headers that are passed to clCompileProgram as programs.
#include "binary/parts.hpp"
#include "kernels/binary.hpp"

namespace clprobe::probes::binaries {
namespace {

void expect_headers_give(Fixture& test, const std::string& options, const Headers& headers,
                         const char* what) {
  const auto program = linked(
      test, {compiled(test, test.source(), options, headers, "compiling with embedded headers")},
      "one object");
  test.expect_all(reported_by(test, program), 12, what);
}

constexpr std::pair first_header{"first.h", "#define FIRST 1\n"};
constexpr std::pair second_header{"folder/second.h", "#define SECOND 2\n"};

void embedded_before_folders(Fixture& test) {
  test.scratch_file("shadowed/first.h", "#define FIRST 9\n");
  test.scratch_file("shadowed/folder/second.h", second_header.second);
  expect_headers_give(test, "-I $SCRATCH/shadowed", {first_header},
                      "the result (92 if the header on disk won over the embedded one)");
}

void first_of_two_headers(Fixture& test) {
  expect_headers_give(test, "", {first_header, second_header, {"first.h", "#define FIRST 9\n"}},
                      "the result (92 if the later of two headers with one name won)");
}

}  // namespace

void add_headers(Catalog& catalog) {
  const auto link = spec::api("clCompileProgram");
  constexpr const char* control = "binary.header.embedded";
  constexpr const char* one_name = "Rename one of the two headers.";
  add_step(catalog,
           {.id = control,
            .summary = "headers can be passed as programs, with or without a folder in their names",
            .spec = link,
            .advice = "Paste the headers into the source.",
            .kernel = {kernels::binary::includer}},
           [](Fixture& test) {
             expect_headers_give(test, "", {first_header, second_header},
                                 "the result with embedded headers");
           });
  add_step(
      catalog,
      {.id = "binary.header.angle-brackets",
       .summary = "an embedded header can be included with angle brackets",
       .spec = link,
       .advice = "Include embedded headers with double quotes.",
       .after = {control},
       .kernel = {Source(kernels::binary::includer).replacing({{"\"first.h\"", "<first.h>"}})}},
      [](Fixture& test) {
        const auto object = compiled(test, test.source(), "", {first_header, second_header},
                                     "#include <first.h> of an embedded header");
        expect_build_status(test, object, NAMED(CL_BUILD_SUCCESS), "after compiling");
      });
  add_step(catalog,
           {.id = "binary.header.before-folders",
            .summary = "an embedded header is found before one in a -I folder",
            .spec = link,
            .advice = one_name,
            .after = {control, "build.include.folder"},
            .kernel = {kernels::binary::includer}},
           embedded_before_folders);
  add_step(catalog,
           {.id = "binary.header.first-wins",
            .summary = "of two embedded headers with one name, the first is used",
            .spec = link,
            .advice = one_name,
            .after = {control},
            .kernel = {kernels::binary::includer}},
           first_of_two_headers);
}

}  // namespace clprobe::probes::binaries
