// A program as an object: its queries, its callback, and building it again.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* other_settings = "-D BLOCK_SIZE=32 -D BINS=4";
// These get past the preprocessor, which takes the unknown name for 0.
constexpr const char* bad_settings = "-D BLOCK_SIZE=16 -D BINS=(8+never_declared)";

void before_the_build(Fixture& test) {
  const auto program = test.program_from(test.source());
  expect_build_status(test, program, NAMED(CL_BUILD_NONE), "before any build");
  for (const auto query : {NAMED(CL_PROGRAM_BUILD_OPTIONS), NAMED(CL_PROGRAM_BUILD_LOG)}) {
    test.in_case(query.name, [&] {
      const auto answer = test.query_text(cl::GetProgramBuildInfo, program, test.device(), query);
      // An answer of no bytes serves as an empty string.
      if (answer.size() > 0) test.expect_all(answer.slice(0, 1), '\0', "its first character");
    });
  }
}

void options_are_kept(Fixture& test) {
  const auto options = test.query_text(cl::GetProgramBuildInfo, test.program(), test.device(),
                                       NAMED(CL_PROGRAM_BUILD_OPTIONS));
  test.expect_text(options, {good_settings}, "CL_PROGRAM_BUILD_OPTIONS");
}

void kernel_names(Fixture& test) {
  const auto program = test.program();
  test.expect_all(
      test.query<std::size_t>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_NUM_KERNELS)), 2,
      "CL_PROGRAM_NUM_KERNELS");
  const auto names = test.query_text(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_KERNEL_NAMES));
  test.expect_text(names, {"report;twice", "twice;report"}, "CL_PROGRAM_KERNEL_NAMES");
  test.expect_count(names, "helper", 0, "CL_PROGRAM_KERNEL_NAMES");
  test.expect_text(
      test.query_text(cl::GetKernelInfo, test.kernel("twice"), NAMED(CL_KERNEL_FUNCTION_NAME)),
      {"twice"}, "the name of a kernel that was made from that list");
}

void all_kernels(Fixture& test) {
  const auto program = test.program();
  const auto count = test.single<cl_uint>("count");
  test.call(cl::CreateKernelsInProgram, program, 0, nullptr, count);
  test.expect_all(count, 2, "the number of kernels from clCreateKernelsInProgram");
  const auto kernels = test.list<cl_kernel>({nullptr, nullptr});
  test.call(cl::CreateKernelsInProgram, program, 2, kernels, nullptr);
  const auto name_of_kernel = [&](std::size_t i) {
    const auto name =
        test.query_text(cl::GetKernelInfo, kernels.element(i), NAMED(CL_KERNEL_FUNCTION_NAME));
    test.call(cl::ReleaseKernel, kernels.element(i));
    return name;
  };
  const auto one = name_of_kernel(0);
  test.expect_text(one, {"report", "twice"}, "one kernel's name");
  test.expect_text(name_of_kernel(1), {one.view() == "report" ? "twice" : "report"},
                   "the other kernel's name");
}

void owners(Fixture& test) {
  const auto program = test.program();
  test.expect_all(test.query<cl_uint>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_NUM_DEVICES)),
                  1, "CL_PROGRAM_NUM_DEVICES");
  const auto device =
      test.query<cl_device_id>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_DEVICES));
  test.expect_same(device.element(), test.device(), "CL_PROGRAM_DEVICES");
  const auto context =
      test.query<cl_context>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_CONTEXT));
  test.expect_same(context.element(), test.context(), "CL_PROGRAM_CONTEXT");
  const auto owner =
      test.query<cl_program>(cl::GetKernelInfo, test.kernel(), NAMED(CL_KERNEL_PROGRAM));
  test.expect_same(owner.element(), program, "CL_KERNEL_PROGRAM");
}

void add_queries(Catalog& catalog) {
  const auto add = [&](const std::string& id, const char* summary, const char* function,
                       int minor_version, void (*body)(Fixture&)) {
    catalog.add({.id = id,
                 .summary = summary,
                 .spec = spec::api(function),
                 .advice = "Keep track of this yourself, instead of asking the program.",
                 .needs = {needs::opencl(1, minor_version)},
                 .after = {define_control},
                 .kernel = {kernels::build::settings, "report", {"twice"}, good_settings},
                 .family = id},
                body);
  };
  add("build.info.unbuilt", "a new program has no status, options or log", "clGetProgramBuildInfo",
      0, before_the_build);
  add("build.info.options", "a program remembers its options", "clGetProgramBuildInfo", 0,
      options_are_kept);
  add("build.info.kernel-names", "a program counts and names its kernels, and no other function",
      "clGetProgramInfo", 2, kernel_names);
  add("build.info.all-kernels", "clCreateKernelsInProgram makes each kernel once",
      "clCreateKernelsInProgram", 0, all_kernels);
  add("build.info.owners", "a program names its context and its device, and a kernel its program",
      "clGetProgramInfo", 0, owners);
}

void with_other_options(Fixture& test) {
  const auto program = expect_builds(test, good_settings);
  test.expect_all(reported_by(test, program), 8, "BINS after the first build");
  test.expect_success(test.try_build(program, other_settings), "a second build");
  test.expect_all(reported_by(test, program), 4, "BINS after building again with -D BINS=4");
}

void after_a_failure(Fixture& test) {
  const auto program = test.program_from(test.source());
  test.expect_refused(test.try_build(program, bad_settings), "a source with an undeclared name");
  expect_builds(test, program, good_settings, "a good build after a failed one");
  test.expect_all(reported_by(test, program), 8, "BINS after the good build");
}

void with_defaults(Fixture& test) {
  const auto program = test.program_from(test.source());
  test.expect_success(
      test.try_call(cl::BuildProgram, program, 0, nullptr, nullptr, nullptr, nullptr),
      "a build without devices or options");
  const auto kernel = test.kernel(program, "report");
  test.release(program);
  test.expect_all(reported_by(test, kernel), 42, "the result after the program's release");
}

void notified(Fixture& test, const char* options, Named outcome) {
  const auto program = test.program_from(test.source());
  const auto calls = test.host<cl_int>({0}, "calls");
  const auto status = test.try_call(cl::BuildProgram, program, 1, test.device(), options,
                                    counting_callback(), calls);
  // A build that is going to fail may or may not say so at once.
  if (outcome.value == CL_BUILD_SUCCESS) test.expect_success(status, "a build with a callback");
  expect_one_callback(test, program, calls);
  expect_build_status(test, program, outcome, "after the callback");
}

void after_unloading(Fixture& test) {
  const auto before = expect_builds(test, good_settings);
  test.call(cl::UnloadPlatformCompiler, test.platform());
  test.expect_all(reported_by(test, before), 8, "BINS in a program from before the unloading");
  test.expect_all(reported_by(test, expect_builds(test, other_settings, Caching::defeated)), 4,
                  "BINS in a program from after the unloading");
}

}  // namespace

void add_program_objects(Catalog& catalog) {
  add_queries(catalog);
  const KernelSpec bins{kernels::build::settings};
  const auto link = spec::api("clBuildProgram");
  constexpr const char* new_program = "Create a new program for each build.";
  constexpr const char* no_callback = "Build without a callback, on a thread of your own.";
  catalog.add({.id = "build.again.other-options",
               .summary = "a program can be built again with other options, which take effect",
               .spec = link,
               .advice = new_program,
               .after = {define_control},
               .kernel = bins},
              with_other_options);
  catalog.add({.id = "build.again.after-failure",
               .summary = "a program whose build failed can be built again",
               .spec = link,
               .advice = new_program,
               .after = {define_control},
               .kernel = bins},
              after_a_failure);
  catalog.add(
      {.id = "build.defaults",
       .summary = "a program builds with NULL for devices and options, and its kernel outlives it",
       .spec = link,
       .advice = "Name the device, pass \"\" as the options, and release the program last.",
       .kernel = {kernels::build::plain}},
      with_defaults);
  catalog.add({.id = "build.callback.success",
               .summary = "a build calls its callback once, when it is done",
               .spec = link,
               .advice = no_callback,
               .after = {define_control},
               .kernel = bins},
              [](Fixture& test) { notified(test, good_settings, NAMED(CL_BUILD_SUCCESS)); });
  catalog.add({.id = "build.callback.failure",
               .summary = "a build that fails calls its callback too",
               .spec = link,
               .advice = no_callback,
               .after = {"build.callback.success"},
               .kernel = bins},
              [](Fixture& test) {
                test.in_case("a build that fails",
                             [&] { notified(test, bad_settings, NAMED(CL_BUILD_ERROR)); });
              });
  catalog.add({.id = "build.unload-compiler",
               .summary = "programs run and build after clUnloadPlatformCompiler",
               .spec = spec::api("clUnloadPlatformCompiler"),
               .advice = "Do not unload the compiler.",
               .needs = {needs::opencl(1, 2)},
               .after = {define_control},
               .kernel = bins,
               .isolation = Isolation::damaging},
              after_unloading);
}

}  // namespace clprobe::probes::building
