// A program as an object: its queries, its callback, and building it again.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {
namespace {

constexpr const char* other_settings = "-D BLOCK_SIZE=32 -D BINS=4";
// These get past the preprocessor, which takes the unknown name for 0.
constexpr const char* bad_settings = "-D BLOCK_SIZE=16 -D BINS=(8+never_declared)";

void before_the_build(Rig& rig) {
  const auto program = rig.program_from(rig.source());
  expect_build_status(rig, program, NAMED(CL_BUILD_NONE), "before any build");
  for (const auto query : {NAMED(CL_PROGRAM_BUILD_OPTIONS), NAMED(CL_PROGRAM_BUILD_LOG)}) {
    rig.in_case(query.name, [&] {
      const auto answer = rig.query_text(cl::GetProgramBuildInfo, program, rig.device(), query);
      // An answer of no bytes serves as an empty string.
      if (answer.size() > 0) rig.expect_all(answer.slice(0, 1), '\0', "its first character");
    });
  }
}

void options_are_kept(Rig& rig) {
  const auto options = rig.query_text(cl::GetProgramBuildInfo, rig.program(), rig.device(),
                                      NAMED(CL_PROGRAM_BUILD_OPTIONS));
  rig.expect_text(options, {good_settings}, "CL_PROGRAM_BUILD_OPTIONS");
}

void kernel_names(Rig& rig) {
  const auto program = rig.program();
  rig.expect_all(rig.query<std::size_t>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_NUM_KERNELS)),
                 2, "CL_PROGRAM_NUM_KERNELS");
  const auto names = rig.query_text(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_KERNEL_NAMES));
  rig.expect_text(names, {"report;twice", "twice;report"}, "CL_PROGRAM_KERNEL_NAMES");
  rig.expect_count(names, "helper", 0, "CL_PROGRAM_KERNEL_NAMES");
  rig.expect_text(
      rig.query_text(cl::GetKernelInfo, rig.kernel("twice"), NAMED(CL_KERNEL_FUNCTION_NAME)),
      {"twice"}, "the name of a kernel that was made from that list");
}

void all_kernels(Rig& rig) {
  const auto program = rig.program();
  const auto count = rig.single<cl_uint>("count");
  rig.call(cl::CreateKernelsInProgram, program, 0, nullptr, count);
  rig.expect_all(count, 2, "the number of kernels from clCreateKernelsInProgram");
  const auto kernels = rig.list<cl_kernel>({nullptr, nullptr});
  rig.call(cl::CreateKernelsInProgram, program, 2, kernels, nullptr);
  const auto name_of_kernel = [&](std::size_t i) {
    const auto name =
        rig.query_text(cl::GetKernelInfo, kernels.element(i), NAMED(CL_KERNEL_FUNCTION_NAME));
    rig.call(cl::ReleaseKernel, kernels.element(i));
    return name;
  };
  const auto one = name_of_kernel(0);
  rig.expect_text(one, {"report", "twice"}, "one kernel's name");
  rig.expect_text(name_of_kernel(1), {one.view() == "report" ? "twice" : "report"},
                  "the other kernel's name");
}

void owners(Rig& rig) {
  const auto program = rig.program();
  rig.expect_all(rig.query<cl_uint>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_NUM_DEVICES)), 1,
                 "CL_PROGRAM_NUM_DEVICES");
  const auto device =
      rig.query<cl_device_id>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_DEVICES));
  rig.expect_same(device.element(), rig.device(), "CL_PROGRAM_DEVICES");
  const auto context =
      rig.query<cl_context>(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_CONTEXT));
  rig.expect_same(context.element(), rig.context(), "CL_PROGRAM_CONTEXT");
  const auto owner =
      rig.query<cl_program>(cl::GetKernelInfo, rig.kernel(), NAMED(CL_KERNEL_PROGRAM));
  rig.expect_same(owner.element(), program, "CL_KERNEL_PROGRAM");
}

void add_queries(Catalog& catalog) {
  const auto add = [&](const std::string& id, const char* summary, const char* function,
                       int minor_version, void (*body)(Rig&)) {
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

void with_other_options(Rig& rig) {
  const auto program = expect_builds(rig, good_settings);
  rig.expect_all(reported_by(rig, program), 8, "BINS after the first build");
  rig.expect_success(rig.try_build(program, other_settings), "a second build");
  rig.expect_all(reported_by(rig, program), 4, "BINS after building again with -D BINS=4");
}

void after_a_failure(Rig& rig) {
  const auto program = rig.program_from(rig.source());
  rig.expect_refused(rig.try_build(program, bad_settings), "a source with an undeclared name");
  expect_builds(rig, program, good_settings, "a good build after a failed one");
  rig.expect_all(reported_by(rig, program), 8, "BINS after the good build");
}

void with_defaults(Rig& rig) {
  const auto program = rig.program_from(rig.source());
  rig.expect_success(rig.try_call(cl::BuildProgram, program, 0, nullptr, nullptr, nullptr, nullptr),
                     "a build without devices or options");
  const auto kernel = rig.kernel(program, "report");
  rig.release(program);
  rig.expect_all(reported_by(rig, kernel), 42, "the result after the program's release");
}

void notified(Rig& rig, const char* options, Named outcome) {
  const auto program = rig.program_from(rig.source());
  const auto calls = rig.host<cl_int>({0}, "calls");
  const auto status =
      rig.try_call(cl::BuildProgram, program, 1, rig.device(), options, counting_callback(), calls);
  // A build that is going to fail may or may not say so at once.
  if (outcome.value == CL_BUILD_SUCCESS) rig.expect_success(status, "a build with a callback");
  expect_one_callback(rig, program, calls);
  expect_build_status(rig, program, outcome, "after the callback");
}

void after_unloading(Rig& rig) {
  const auto before = expect_builds(rig, good_settings);
  rig.call(cl::UnloadPlatformCompiler, rig.platform());
  rig.expect_all(reported_by(rig, before), 8, "BINS in a program from before the unloading");
  rig.expect_all(reported_by(rig, expect_builds(rig, other_settings, Caching::defeated)), 4,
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
              [](Rig& rig) { notified(rig, good_settings, NAMED(CL_BUILD_SUCCESS)); });
  catalog.add({.id = "build.callback.failure",
               .summary = "a build that fails calls its callback too",
               .spec = link,
               .advice = no_callback,
               .after = {"build.callback.success"},
               .kernel = bins},
              [](Rig& rig) {
                rig.in_case("a build that fails",
                            [&] { notified(rig, bad_settings, NAMED(CL_BUILD_ERROR)); });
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
