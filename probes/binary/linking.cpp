// Separate compilation: objects, embedded headers, libraries and the link.
#include "binary/parts.hpp"
#include "kernels/binary.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::binaries {
namespace {

namespace files = kernels::binary;

constexpr const char* one_object = "binary.link.one-object";
constexpr const char* two_objects = "binary.link.two-objects";
constexpr const char* library_control = "binary.library.link";
constexpr const char* one_source = "Join the sources, and build them with clBuildProgram.";

using Headers = std::vector<std::pair<const char*, const char*>>;

void keep_log(Rig& rig, const Program& program) {
  try {
    if (program.get() != nullptr) rig.attach_log(rig.build_log(program).view());
  } catch (const CallFailed&) {
    // The status alone has to do.
  }
}

Program compiled(Rig& rig, std::string_view source, const std::string& options = "",
                 const Headers& headers = {}, const char* what = "compiling an object") {
  auto program = rig.program_from(source);
  std::vector<Operand> names;
  std::vector<Operand> contents;
  for (const auto& [name, content] : headers) {
    names.emplace_back(name);
    contents.emplace_back(rig.program_from(content));
  }
  const auto filled_in = rig.options(options);
  const auto status = headers.empty()
                          ? rig.try_call(cl::CompileProgram, program, 1, rig.device(), filled_in, 0,
                                         nullptr, nullptr, nullptr, nullptr)
                          : rig.try_call(cl::CompileProgram, program, 1, rig.device(), filled_in,
                                         headers.size(), rig.list<cl_program>(contents),
                                         rig.list<const char*>(names), nullptr, nullptr);
  if (!status.ok()) keep_log(rig, program);
  rig.expect_success(status, what);
  return program;
}

Tried<Program> try_link(Rig& rig, const std::vector<Operand>& inputs, const char* options = "") {
  const auto& context = rig.context();
  return rig.try_create(cl::LinkProgram, context, 1, rig.device(), options, inputs.size(),
                        rig.list<cl_program>(inputs), nullptr, nullptr);
}

// `what` completes "linking ...".
Program linked(Rig& rig, const std::vector<Operand>& inputs, const std::string& what,
               const char* options = "") {
  const auto link = try_link(rig, inputs, options);
  if (link.status.code() == CL_LINK_PROGRAM_FAILURE) keep_log(rig, link.result);
  rig.expect_success(link.status, "linking " + what);
  return link.result;
}

// A crash is a violation. The specification does not say what a linker must notice.
void expect_link_refused(Rig& rig, const std::vector<Operand>& inputs, const std::string& what) {
  const auto status = try_link(rig, inputs).status;
  rig.judge_as(Severity::hazard);
  rig.expect_refused(status, what);
}

Program plain_object(Rig& rig) { return compiled(rig, kernels::build::plain.content); }
Program caller_object(Rig& rig) { return compiled(rig, files::caller.content); }
Program callee_object(Rig& rig) { return compiled(rig, files::callee.content); }

Program library(Rig& rig) {
  return linked(rig, {callee_object(rig)}, "a library", "-create-library");
}

void expect_42(Rig& rig, const std::vector<Operand>& inputs, const std::string& what,
               const char* options = "") {
  rig.expect_all(reported_by(rig, linked(rig, inputs, what, options)), 42,
                 "the result after linking " + what);
}

Program reloaded(Rig& rig, const Program& program) {
  const auto binary = rig.binary(program);
  return rig.create(cl::CreateProgramWithBinary, rig.context(), 1, rig.device(),
                    binary_size(rig, program), rig.list<const unsigned char*>({binary}), nullptr);
}

void binary_types(Rig& rig) {
  const auto object = plain_object(rig);
  expect_binary_type(rig, object, NAMED(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT), "an object");
  expect_binary_type(rig, linked(rig, {object}, "one object"),
                     NAMED(CL_PROGRAM_BINARY_TYPE_EXECUTABLE), "a linked program");
  expect_binary_type(rig, linked(rig, {object}, "a library", "-create-library"),
                     NAMED(CL_PROGRAM_BINARY_TYPE_LIBRARY), "a library");
}

void link_options(Rig& rig) {
  const auto object = plain_object(rig);
  for (const auto* option : {"-cl-fast-relaxed-math", "-cl-denorms-are-zero", "-cl-no-signed-zeros",
                             "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
                             "-create-library -enable-link-options"}) {
    rig.in_case(option, [&] {
      expect_build_status(rig, linked(rig, {object}, "with the option", option),
                          NAMED(CL_BUILD_SUCCESS), "after the link");
    });
  }
}

void compiler_calls_back(Rig& rig) {
  const auto program = rig.program_from(rig.source());
  const auto calls = rig.host<cl_int>({0}, "calls");
  rig.call(cl::CompileProgram, program, 1, rig.device(), "", 0, nullptr, nullptr,
           counting_callback(), calls);
  expect_one_callback(rig, program, calls);
  expect_build_status(rig, program, NAMED(CL_BUILD_SUCCESS), "after the callback");
}

void linker_calls_back(Rig& rig) {
  const auto inputs = rig.list<cl_program>({plain_object(rig)});
  const auto calls = rig.host<cl_int>({0}, "calls");
  const auto program = rig.create(cl::LinkProgram, rig.context(), 1, rig.device(), "", 1, inputs,
                                  counting_callback(), calls);
  expect_one_callback(rig, program, calls);
  expect_build_status(rig, program, NAMED(CL_BUILD_SUCCESS), "after the callback");
}

void private_names(Rig& rig) {
  const auto program = linked(rig,
                              {compiled(rig, rig.source(), "-D NAME=first -D VALUE=10"),
                               compiled(rig, rig.source(), "-D NAME=second -D VALUE=20")},
                              "two objects whose static names are the same");
  rig.expect_all(reported_by(rig, rig.kernel(program, "first")), 10,
                 "the first object's static table");
  rig.expect_all(reported_by(rig, rig.kernel(program, "second")), 20,
                 "the second object's static table");
}

void format_strings(Rig& rig) {
  const auto printer = [&](const char* name, const char* format) {
    return compiled(
        rig,
        Source(files::printer).replacing({{"NAME", name}, {"FORMAT", format}}).with_parts({name}));
  };
  const auto program =
      linked(rig, {printer("first", "%d apples from %s"), printer("second", "%x pears from %s")},
             "two objects that print");
  for (const auto& expected : {std::pair{"second", "1a pears from second\n"},
                               std::pair{"first", "26 apples from first\n"}}) {
    const auto kernel = rig.kernel(program, expected.first);
    const auto printed =
        rig.printed_by([&] { rig.run(kernel, {.global = 1, .local = 1}, {cl_int{26}}); });
    rig.expect_text(printed, {expected.second}, "printf after linking");
  }
}

void borrows(Rig& rig, const char* kernel, const std::vector<cl_int>& expected,
             const std::string& what) {
  const auto program = linked(
      rig, {compiled(rig, rig.source()), compiled(rig, files::lender.content)}, "to " + what);
  const auto out = rig.output<cl_int>(expected.size());
  rig.run(rig.kernel(program, kernel), {.global = expected.size(), .local = expected.size()},
          {out});
  rig.expect_equal(rig.read(out), expected, "the result from " + what);
}

void expect_headers_give(Rig& rig, const std::string& options, const Headers& headers,
                         const char* what) {
  const auto program = linked(
      rig, {compiled(rig, rig.source(), options, headers, "compiling with embedded headers")},
      "one object");
  rig.expect_all(reported_by(rig, program), 12, what);
}

constexpr std::pair first_header{"first.h", "#define FIRST 1\n"};
constexpr std::pair second_header{"folder/second.h", "#define SECOND 2\n"};

void embedded_before_folders(Rig& rig) {
  rig.scratch_file("shadowed/first.h", "#define FIRST 9\n");
  rig.scratch_file("shadowed/folder/second.h", second_header.second);
  expect_headers_give(rig, "-I $SCRATCH/shadowed", {first_header},
                      "the result (92 if the header on disk won over the embedded one)");
}

void first_of_two_headers(Rig& rig) {
  expect_headers_give(rig, "", {first_header, second_header, {"first.h", "#define FIRST 9\n"}},
                      "the result (92 if the later of two headers with one name won)");
}

void add_step(Catalog& catalog, ProbeInfo info, decltype(Probe::body) body) {
  if (info.spec.empty()) info.spec = spec::api("clLinkProgram");
  if (info.advice.empty()) info.advice = one_source;
  if (!info.kernel.source) info.kernel = {kernels::build::plain};
  if (info.id != one_object) info.after.emplace_back(one_object);
  info.needs = {needs::opencl(1, 2), needs::property("CL_DEVICE_LINKER_AVAILABLE")};
  catalog.add(std::move(info), std::move(body));
}

void add_links(Catalog& catalog) {
  add_step(catalog, {.id = one_object, .summary = "a source can be compiled, and then linked"},
           [](Rig& rig) { expect_42(rig, {plain_object(rig)}, "one object"); });
  add_step(catalog,
           {.id = two_objects,
            .summary = "a kernel can call a function in another object",
            .kernel = {files::caller}},
           [](Rig& rig) {
             expect_42(rig, {caller_object(rig), callee_object(rig)}, "two compiled objects");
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
             [loan](Rig& rig) { borrows(rig, loan.kernel, loan.expected, loan.what); });
  }
  add_step(catalog,
           {.id = "binary.link.static-names",
            .summary = "each object keeps its own static functions and tables",
            .advice = "Give static functions and tables different names in each source.",
            .after = {"build.define.value"},
            .kernel = {files::private_names}},
           private_names);
  add_step(catalog,
           {.id = "binary.link.printf",
            .summary = "each object keeps its own format strings",
            .advice = "Keep all calls of printf in one object.",
            .kernel = {files::printer}},
           format_strings);
  add_step(catalog,
           {.id = "binary.link.unresolved",
            .summary = "a call of a function that no object defines fails the link",
            .advice = "Check that each declared function has a body: the link will not tell.",
            .after = {two_objects, "build.refusal.undefined-function"},
            .kernel = {files::caller}},
           [](Rig& rig) {
             expect_link_refused(rig, {caller_object(rig)},
                                 "a call of a function that no object defines");
           });
  add_step(catalog,
           {.id = "binary.link.defined-twice",
            .summary = "a function that two objects define fails the link",
            .advice = "Check that no two objects define one name before linking them.",
            .after = {two_objects},
            .kernel = {files::caller}},
           [](Rig& rig) {
             expect_link_refused(rig, {caller_object(rig), callee_object(rig), callee_object(rig)},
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
           [](Rig& rig) {
             expect_42(rig, {caller_object(rig), library(rig)}, "an object with a library");
           });
  add_step(catalog,
           {.id = "binary.library.reloaded",
            .summary = "a library's binary reloads, and can be linked with",
            .advice = "Cache only executables.",
            .after = {library_control, round_trip_control},
            .kernel = {files::caller},
            .family = "binary.object"},
           [](Rig& rig) {
             expect_42(rig, {caller_object(rig), reloaded(rig, library(rig))},
                       "with a reloaded library");
           });
  add_step(
      catalog,
      {.id = "binary.object.reloaded",
       .summary = "an object's binary reloads, and can be linked",
       .advice = "Cache only executables.",
       .after = {round_trip_control}},
      [](Rig& rig) { expect_42(rig, {reloaded(rig, plain_object(rig))}, "a reloaded object"); });
  add_step(catalog,
           {.id = "binary.linked-round-trip",
            .summary = "the binary of a linked program reloads",
            .advice = "Cache only programs from clBuildProgram.",
            .after = {round_trip_control}},
           [](Rig& rig) {
             const auto binary = rig.binary(linked(rig, {plain_object(rig)}, "one object"));
             rig.expect_all(reported_by(rig, rig.load(binary)), 42,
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

void add_headers(Catalog& catalog) {
  const auto link = spec::api("clCompileProgram");
  constexpr const char* control = "binary.header.embedded";
  constexpr const char* one_name = "Give no two headers one name.";
  add_step(catalog,
           {.id = control,
            .summary = "headers can be passed as programs, with or without a folder in their names",
            .spec = link,
            .advice = "Paste the headers into the source.",
            .kernel = {files::includer}},
           [](Rig& rig) {
             expect_headers_give(rig, "", {first_header, second_header},
                                 "the result with embedded headers");
           });
  add_step(catalog,
           {.id = "binary.header.angle-brackets",
            .summary = "an embedded header can be included with angle brackets",
            .spec = link,
            .advice = "Include embedded headers with double quotes.",
            .after = {control},
            .kernel = {Source(files::includer).replacing({{"\"first.h\"", "<first.h>"}})}},
           [](Rig& rig) {
             const auto object = compiled(rig, rig.source(), "", {first_header, second_header},
                                          "#include <first.h> of an embedded header");
             expect_build_status(rig, object, NAMED(CL_BUILD_SUCCESS), "after compiling");
           });
  add_step(catalog,
           {.id = "binary.header.before-folders",
            .summary = "an embedded header is found before one in a -I folder",
            .spec = link,
            .advice = one_name,
            .after = {control, "build.include.folder"},
            .kernel = {files::includer}},
           embedded_before_folders);
  add_step(catalog,
           {.id = "binary.header.first-wins",
            .summary = "of two embedded headers with one name, the first is used",
            .spec = link,
            .advice = one_name,
            .after = {control},
            .kernel = {files::includer}},
           first_of_two_headers);
}

}  // namespace

void add_linking(Catalog& catalog) {
  add_links(catalog);
  add_objects(catalog);
  add_headers(catalog);
}

}  // namespace clprobe::probes::binaries
