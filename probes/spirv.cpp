// Programs that arrive as SPIR-V.
#include "kernels/spirv.hpp"

#include <bit>

#include "battery.hpp"
#include "build/support.hpp"

namespace clprobe::probes {
namespace {

constexpr const char* spirv_control = "spirv.arithmetic";
constexpr std::size_t spirv_items = 4;
constexpr cl_uint first_x = 10;

Need spirv_version(unsigned minor) {
  const auto name = text::format("SPIR-V_1.{}", minor);
  return {name, [=](const Claims& claims) { return claims.lists("CL_DEVICE_IL_VERSION", name); }};
}

struct Module {
  std::string_view section;
  unsigned address_bits;
  unsigned minor;
  std::vector<cl_uint> words;
};

Host<cl_uint> module_with(Fixture& test, const char* section, unsigned minor = 0) {
  static const std::vector<Module> modules{
#include "spirv_modules.inc"
  };
  const auto bits = test.claims().number("CL_DEVICE_ADDRESS_BITS") == 64 ? 64U : 32U;
  for (const auto& one : modules) {
    if (one.section != section || one.address_bits != bits || one.minor != minor) continue;
    return test.host(one.words, "module");
  }
  throw std::logic_error("the build has assembled no such module");
}

Program program_with(Fixture& test, const Host<cl_uint>& words) {
  return test.create(cl::CreateProgramWithIL, test.context(), words, words.size_in_bytes());
}

Program built_with(Fixture& test, const char* section, unsigned minor = 0) {
  auto program = program_with(test, module_with(test, section, minor));
  test.build(program);
  return program;
}

void expect_applied(Fixture& test, const Program& program, cl_uint (*function)(cl_uint),
                    const std::string& what) {
  const auto out = test.output<cl_uint>(spirv_items);
  test.run(test.kernel(program, "apply"), {.global = spirv_items, .local = 2},
           {test.buffer(ramp<cl_uint>(spirv_items, first_x)), out});
  test.expect_equal(
      test.read(out),
      tabulate<cl_uint>(spirv_items,
                        [&](std::size_t i) { return function(first_x + static_cast<cl_uint>(i)); }),
      [&](std::size_t i) { return text::format("from SPIR-V, {} at x = {}", what, first_x + i); });
}

void expect_tripled(Fixture& test, const Program& program) {
  expect_applied(
      test, program, [](cl_uint x) { return x * 3; }, "x * 3");
}

void later_versions(Fixture& test) {
  for (unsigned minor = 1; minor <= 6; ++minor) {
    const auto listed_version = spirv_version(minor);
    test.in_case(listed_version.what, [&] {
      if (!listed_version.is_met(test.claims()))
        Fixture::skip("the device lists no version after 1.0");
      expect_tripled(test, built_with(test, "arithmetic", minor));
    });
  }
}

void specialization(Fixture& test) {
  test.in_case("with its default",
               [&] { expect_tripled(test, built_with(test, "specialization")); });
  test.in_case("set to 5 and then to 11", [&] {
    const auto program = program_with(test, module_with(test, "specialization"));
    for (const cl_uint factor : {5U, 11U}) {
      test.call(cl::SetProgramSpecializationConstant, program, 7, sizeof factor,
                test.host<cl_uint>({factor}, "factor"));
    }
    test.build(program);
    expect_applied(
        test, program, [](cl_uint x) { return x * 11; }, "x times the constant");
  });
}

void module_is_returned(Fixture& test) {
  const auto words = module_with(test, "arithmetic");
  const auto program = program_with(test, words);
  const auto size = test.size_variable();
  test.call(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_IL), 0, nullptr, size);
  test.expect_all(size, words.size_in_bytes(), "the size of CL_PROGRAM_IL");
  const auto copy = test.poisoned<cl_uint>(words.size());
  test.call(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_IL), copy.size_in_bytes(), copy, nullptr);
  test.expect_equal(copy, words.values(), "CL_PROGRAM_IL");
  expect_build_status(test, program, NAMED(CL_BUILD_NONE), "before any build");
}

void compiled_and_linked(Fixture& test) {
  const auto object = program_with(test, module_with(test, "arithmetic"));
  test.call(cl::CompileProgram, object, 1, test.device(), "", 0, nullptr, nullptr, nullptr,
            nullptr);
  expect_tripled(test, test.create(cl::LinkProgram, test.context(), 1, test.device(), "", 1, object,
                                   nullptr, nullptr));
}

void noise_is_refused(Fixture& test) {
  const auto noise = test.host(scattered<cl_uint>(256), "noise");
  const auto created =
      test.try_create(cl::CreateProgramWithIL, test.context(), noise, noise.size_in_bytes());
  expect_program_refused(test, created, "noise in place of SPIR-V");
}

void add_module(Catalog& catalog, ProbeInfo info, const char* section, decltype(Probe::body) body) {
  if (info.spec.empty()) info.spec = spec::api("clCreateProgramWithIL");
  if (info.advice.empty()) info.advice = "Build from OpenCL C source on this device.";
  if (info.id != spirv_control) info.after.emplace_back(spirv_control);
  info.needs.insert(info.needs.begin(), {needs::opencl(2, 1), spirv_version(0)});
  info.kernel = {kernels::spirv::apply, "apply", {section, "64-bit"}};
  catalog.add(std::move(info), std::move(body));
}

void add_computing_module(Catalog& catalog, const char* section, const char* summary,
                          cl_uint (*function)(cl_uint), const char* what) {
  add_module(catalog,
             {.id = std::string("spirv.") + section,
              .summary = summary,
              .spec = spec::spirv("required-capabilities-1.0")},
             section, [=](Fixture& test) {
               expect_applied(test, built_with(test, section), function, what);
             });
}

}  // namespace

void add_spirv(Catalog& catalog) {
  add_module(
      catalog, {.id = spirv_control, .summary = "a small SPIR-V 1.0 module builds and computes"},
      "arithmetic", [](Fixture& test) { expect_tripled(test, built_with(test, "arithmetic")); });
  add_computing_module(
      catalog, "loop", "a SPIR-V loop carries values through OpPhi",
      [](cl_uint x) { return x * (x + 1) / 2; }, "the sum from 1 to x");
  add_computing_module(
      catalog, "built-in", "SPIR-V can call the built-in functions of OpenCL.std",
      [](cl_uint x) { return static_cast<cl_uint>(std::countl_zero(x)) << 3U; },
      "rotate(clz(x), 3)");
  add_computing_module(
      catalog, "barrier", "SPIR-V can share work-group memory across a barrier",
      [](cl_uint x) { return x ^ 1U; }, "the neighbour's x");
  add_module(catalog,
             {.id = "spirv.versions",
              .summary = "each later version of SPIR-V that the device lists works",
              .advice = "Have your compiler write SPIR-V 1.0."},
             "arithmetic", later_versions);
  add_module(
      catalog,
      {.id = "spirv.specialization",
       .summary = "a specialization constant has its default, or the value that was set last",
       .spec = spec::api("clSetProgramSpecializationConstant"),
       .advice = "Pass the value as a kernel argument.",
       .needs = {needs::opencl(2, 2)}},
      "specialization", specialization);
  add_module(catalog,
             {.id = "spirv.query",
              .summary = "CL_PROGRAM_IL returns the module as it was given",
              .spec = spec::api("clGetProgramInfo"),
              .advice = "Keep your own copy of the module."},
             "arithmetic", module_is_returned);
  add_module(catalog,
             {.id = "spirv.binary",
              .summary = "the binary of a program from SPIR-V reloads",
              .advice = "Build from the SPIR-V every time.",
              .after = {"binary.round-trip"}},
             "arithmetic", [](Fixture& test) {
               expect_tripled(test, test.load(test.binary(built_with(test, "arithmetic"))));
             });
  add_module(catalog,
             {.id = "spirv.link",
              .summary = "SPIR-V can be compiled, and then linked",
              .spec = spec::api("clCompileProgram"),
              .advice = "Link the modules beforehand, and build with clBuildProgram.",
              .after = {"binary.link.one-object"}},
             "arithmetic", compiled_and_linked);
  add_module(catalog,
             {.id = "spirv.noise",
              .summary = "bytes that are no SPIR-V are refused",
              .advice = "Validate modules before passing them to the driver."},
             "arithmetic", noise_is_refused);
}

}  // namespace clprobe::probes
