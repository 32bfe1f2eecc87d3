// Separate compilation: objects, libraries and the link.
#include "binary/parts.hpp"
#include "kernels/binary.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::binaries {
namespace {

namespace files = kernels::binary;

constexpr const char* two_objects = "binary.link.two-objects";
constexpr const char* library_control = "binary.library.link";

// A crash is a violation. The specification does not say what a linker must notice.
void expect_link_refused(Fixture& test, const std::vector<Operand>& inputs,
                         const std::string& what) {
  const auto status = try_link(test, inputs).status;
  test.judge_as(Severity::hazard);
  test.expect_refused(status, what);
}

Program plain_object(Fixture& test) { return compiled(test, kernels::build::plain.content); }
Program caller_object(Fixture& test) { return compiled(test, files::caller.content); }
Program callee_object(Fixture& test) { return compiled(test, files::callee.content); }

Program library(Fixture& test) {
  return linked(test, {callee_object(test)}, "a library", "-create-library");
}

void expect_42(Fixture& test, const std::vector<Operand>& inputs, const std::string& what,
               const char* options = "") {
  test.expect_all(reported_by(test, linked(test, inputs, what, options)), 42,
                  "the result after linking " + what);
}

Program reloaded(Fixture& test, const Program& program) {
  const auto binary = test.binary(program);
  return test.create(cl::CreateProgramWithBinary, test.context(), 1, test.device(),
                     binary_size(test, program), test.list<const unsigned char*>({binary}),
                     nullptr);
}

void binary_types(Fixture& test) {
  const auto object = plain_object(test);
  expect_binary_type(test, object, NAMED(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT), "an object");
  expect_binary_type(test, linked(test, {object}, "one object"),
                     NAMED(CL_PROGRAM_BINARY_TYPE_EXECUTABLE), "a linked program");
  expect_binary_type(test, linked(test, {object}, "a library", "-create-library"),
                     NAMED(CL_PROGRAM_BINARY_TYPE_LIBRARY), "a library");
}

void link_options(Fixture& test) {
  const auto object = plain_object(test);
  for (const auto* option : {"-cl-fast-relaxed-math", "-cl-denorms-are-zero", "-cl-no-signed-zeros",
                             "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
                             "-create-library -enable-link-options"}) {
    test.in_case(option, [&] {
      expect_build_status(test, linked(test, {object}, "with the option", option),
                          NAMED(CL_BUILD_SUCCESS), "after the link");
    });
  }
}

void compiler_calls_back(Fixture& test) {
  const auto program = test.program_from(test.source());
  const auto calls = test.host<cl_int>({0}, "calls");
  test.call(cl::CompileProgram, program, 1, test.device(), "", 0, nullptr, nullptr,
            counting_callback(), calls);
  expect_one_callback(test, program, calls);
  expect_build_status(test, program, NAMED(CL_BUILD_SUCCESS), "after the callback");
}

void linker_calls_back(Fixture& test) {
  const auto inputs = test.list<cl_program>({plain_object(test)});
  const auto calls = test.host<cl_int>({0}, "calls");
  const auto program = test.create(cl::LinkProgram, test.context(), 1, test.device(), "", 1, inputs,
                                   counting_callback(), calls);
  expect_one_callback(test, program, calls);
  expect_build_status(test, program, NAMED(CL_BUILD_SUCCESS), "after the callback");
}

void private_names(Fixture& test) {
  const auto program = linked(test,
                              {compiled(test, test.source(), "-D NAME=first -D VALUE=10"),
                               compiled(test, test.source(), "-D NAME=second -D VALUE=20")},
                              "two objects whose static names are the same");
  test.expect_all(reported_by(test, test.kernel(program, "first")), 10,
                  "the first object's static table");
  test.expect_all(reported_by(test, test.kernel(program, "second")), 20,
                  "the second object's static table");
}

void inline_in_both(Fixture& test) {
  expect_42(test, {compiled(test, test.source(), "-D EXTERNAL"), compiled(test, test.source())},
            "an external and an inline definition of one function");
}

void format_strings(Fixture& test) {
  const auto printer = [&](const char* name, const char* format) {
    return compiled(
        test,
        Source(files::printer).replacing({{"NAME", name}, {"FORMAT", format}}).with_parts({name}));
  };
  const auto program =
      linked(test, {printer("first", "%d apples from %s"), printer("second", "%x pears from %s")},
             "two objects that print");
  for (const auto& expected : {std::pair{"second", "1a pears from second\n"},
                               std::pair{"first", "26 apples from first\n"}}) {
    const auto kernel = test.kernel(program, expected.first);
    const auto printed =
        test.printed_by([&] { test.run(kernel, {.global = 1, .local = 1}, {cl_int{26}}); });
    test.expect_text(printed, {expected.second}, "printf after linking");
  }
}

void borrows(Fixture& test, const char* kernel, const std::vector<cl_int>& expected,
             const std::string& what) {
  const auto program = linked(
      test, {compiled(test, test.source()), compiled(test, files::lender.content)}, "to " + what);
  const auto out = test.output<cl_int>(expected.size());
  test.run(test.kernel(program, kernel), {.global = expected.size(), .local = expected.size()},
           {out});
  test.expect_equal(test.read(out), expected, "the result from " + what);
}

void add_links(Catalog& catalog) {
  add_step(catalog, {.id = one_object, .summary = "a source can be compiled, and then linked"},
           [](Fixture& test) { expect_42(test, {plain_object(test)}, "one object"); });
  add_step(catalog,
           {.id = two_objects,
            .summary = "a kernel can call a function in another object",
            .subject = "a program that is linked from two objects",
            .kernel = {files::caller}},
           [](Fixture& test) {
             expect_42(test, {caller_object(test), callee_object(test)}, "two compiled objects");
           });
  struct Loan {
    const char* kernel;
    const char* what;
    std::vector<cl_int> expected;
  };
  for (const auto& loan :
       {Loan{"read_constant", "a constant array in another object", {7}},
        Loan{"exchange", "a function with a barrier in another object", {11, 10}},
        Loan{"call_kernel", "a kernel in another object", {9}}}) {
    add_step(catalog,
             {.id = "binary.link." + text::replace_all(loan.kernel, "_", "-"),
              .summary = text::format("a kernel can use {}", loan.what),
              .after = {two_objects},
              .kernel = {files::borrower, loan.kernel}},
             [loan](Fixture& test) { borrows(test, loan.kernel, loan.expected, loan.what); });
  }
  add_step(catalog,
           {.id = "binary.link.static-names",
            .summary = "each object keeps its own static functions and tables",
            .advice = "Give static functions and tables different names in each source.",
            .after = {"build.define.value"},
            .kernel = {files::private_names}},
           private_names);
  add_step(catalog,
           {.id = "binary.link.inline",
            .summary = "one object may define a function inline, and another externally",
            .advice = "Declare the functions of shared headers 'static inline'.",
            .after = {two_objects, "build.define.value"},
            .kernel = {files::inline_twice}},
           inline_in_both);
  add_step(catalog,
           {.id = "binary.link.printf",
            .summary = "each object keeps its own format strings",
            .advice = "Build all the code that prints as one program.",
            .kernel = {files::printer},
            .family = "printf.linked"},
           format_strings);
  add_step(catalog,
           {.id = "binary.link.unresolved",
            .summary = "a call of a function that no object defines fails the link",
            .advice = "Check that each declared function has a body: the link will not tell.",
            .after = {two_objects, "build.refusal.undefined-function"},
            .kernel = {files::caller}},
           [](Fixture& test) {
             expect_link_refused(test, {caller_object(test)},
                                 "a call of a function that no object defines");
           });
  add_step(catalog,
           {.id = "binary.link.defined-twice",
            .summary = "a function that two objects define fails the link",
            .advice = "Check that no two objects define one name before linking them.",
            .after = {two_objects},
            .kernel = {files::caller}},
           [](Fixture& test) {
             expect_link_refused(test,
                                 {caller_object(test), callee_object(test), callee_object(test)},
                                 "a function that two objects define");
           });
  add_step(catalog,
           {.id = "binary.link-options",
            .summary = "the linker accepts each of its standard options",
            .spec = spec::api("linker-options"),
            .advice = "Give options for arithmetic to the compiler alone."},
           link_options);
}

void add_objects(Catalog& catalog) {
  add_step(catalog,
           {.id = library_control,
            .summary = "a library can be made, and linked with",
            .after = {two_objects},
            .kernel = {files::caller}},
           [](Fixture& test) {
             expect_42(test, {caller_object(test), library(test)}, "an object with a library");
           });
  add_step(catalog,
           {.id = "binary.library.reloaded",
            .summary = "a library's binary reloads, and can be linked with",
            .advice = "Cache only executables.",
            .after = {library_control, round_trip_control},
            .kernel = {files::caller},
            .family = "binary.object"},
           [](Fixture& test) {
             expect_42(test, {caller_object(test), reloaded(test, library(test))},
                       "with a reloaded library");
           });
  add_step(catalog,
           {.id = "binary.object.reloaded",
            .summary = "an object's binary reloads, and can be linked",
            .advice = "Cache only executables.",
            .after = {round_trip_control}},
           [](Fixture& test) {
             expect_42(test, {reloaded(test, plain_object(test))}, "a reloaded object");
           });
  add_step(catalog,
           {.id = "binary.linked-round-trip",
            .summary = "the binary of a linked program reloads",
            .advice = "Cache only programs from clBuildProgram.",
            .after = {round_trip_control}},
           [](Fixture& test) {
             const auto binary = test.binary(linked(test, {plain_object(test)}, "one object"));
             test.expect_all(reported_by(test, test.load(binary)), 42,
                             "the result from the binary of a linked program");
           });
  add_step(catalog,
           {.id = "binary.types",
            .summary = "CL_PROGRAM_BINARY_TYPE tells objects, libraries and executables apart",
            .spec = spec::api("clGetProgramBuildInfo"),
            .advice = "Keep track of each program's type yourself."},
           binary_types);
  constexpr const char* no_callback =
      "Compile and link without a callback, on a thread of your own.";
  add_step(catalog,
           {.id = "binary.callback.compile",
            .summary = "a compilation calls its callback once, when it is done",
            .spec = spec::api("clCompileProgram"),
            .advice = no_callback},
           compiler_calls_back);
  add_step(catalog,
           {.id = "binary.callback.link",
            .summary = "a link calls its callback once, when it is done",
            .advice = no_callback},
           linker_calls_back);
}

}  // namespace

void add_linking(Catalog& catalog) {
  add_links(catalog);
  add_objects(catalog);
}

}  // namespace clprobe::probes::binaries
