// Printing from programs that do not come straight from one source.
#include "kernels/printf.hpp"
#include "printf.hpp"

namespace clprobe::probes::printing {
namespace {

void expect_hello(Fixture& test, const Program& program, const char* what) {
  const auto kernel = test.kernel(program, "hello");
  const auto printed =
      test.printed_by([&] { test.run(kernel, {.global = 1, .local = 1}, {sample}); });
  test.expect_text(printed, {"<hello 42>\n"}, what);
}

Host<unsigned char> hello_binary(Fixture& test) { return test.binary(test.build(test.source())); }

void print_from_linked(Fixture& test) {
  const auto compiled = [&](const text::Strings& parts) {
    auto object = test.program_from(Source(kernels::printf::linked).with_parts(parts));
    test.call(cl::CompileProgram, object, 1, test.device(), "", 0, nullptr, nullptr, nullptr,
              nullptr);
    return object;
  };
  const auto objects =
      test.list<cl_program>({compiled({"caller", "print_both"}), compiled({"callee"})});
  const auto linked = test.create(cl::LinkProgram, test.context(), 1, test.device(), "", 2, objects,
                                  nullptr, nullptr);
  const auto kernel = test.kernel(linked, "print_both");
  const auto printed =
      test.printed_by([&] { test.run(kernel, {.global = 1, .local = 1}, {sample}); });
  test.expect_text(printed, {"<42 in the first>\n<second object 43>\n"},
                   "the output after linking");
}

}  // namespace

void add_other_origins(Catalog& catalog) {
  ProbeInfo reloaded{.id = "printf.from-binary",
                     .summary = "printf survives reloading the program's binary",
                     .spec = spec::api("clCreateProgramWithBinary"),
                     .advice = "Do not cache the binaries of kernels that print.",
                     .after = {"printf.string-argument", "binary.round-trip"},
                     .kernel = {kernels::printf::hello}};
  add_probe(catalog, reloaded, [](Fixture& test) {
    expect_hello(test, test.load(hello_binary(test)), "the output of the reloaded program");
  });
  reloaded.id += ".new-process";
  reloaded.summary += " in another process";
  add_probe(
      catalog, reloaded, [](Fixture& test) { test.hand_over(hello_binary(test)); },
      [](Fixture& test, const std::string& bytes) {
        const auto binary = test.host(std::vector<unsigned char>(bytes.begin(), bytes.end()));
        expect_hello(test, test.load(binary), "the output of the program in a new process");
      });
  add_probe(catalog,
            {.id = "printf.linked",
             .summary = "two linked objects each keep their own formats and strings",
             .spec = spec::api("clLinkProgram"),
             .advice = "Build all the code that prints as one program.",
             .needs = {needs::opencl(1, 2), needs::property("CL_DEVICE_LINKER_AVAILABLE")},
             .after = {"printf.in-function", "printf.string-argument", "binary.link.two-objects"},
             .kernel = {kernels::printf::linked}},
            print_from_linked);
}

}  // namespace clprobe::probes::printing
