// Mistakes with programs, kernels, their arguments and their launches.
#include "kernels/errors.hpp"

#include "errors.hpp"

namespace clprobe::probes::errors {
namespace {

Kernel idle_kernel(Fixture& test) {
  const auto kernel = test.kernel();
  test.set_arguments(kernel, {test.output<cl_uint>(1), cl_uint{0}, Local{4}});
  return kernel;
}

Status try_launch(Fixture& test, const Queue& queue, const Kernel& kernel,
                  const std::vector<std::size_t>& global, const std::vector<std::size_t>& local) {
  const auto status = test.try_call(cl::EnqueueNDRangeKernel, queue, kernel, global.size(), nullptr,
                                    test.sizes(global), test.sizes(local), 0, nullptr, nullptr);
  if (status.ok()) test.try_call(cl::Finish, queue);
  return status;
}

Status try_groups(Fixture& test, const Kernel& kernel, std::size_t global, std::size_t local) {
  return try_launch(test, test.queue(), kernel, {global}, {local});
}

void require_pairs(Fixture& test) {
  if (!test.fits(test.kernel(), {2})) Fixture::skip("the driver claims only groups of 1");
}

Status try_dimensions(Fixture& test, bool wrong) {
  const auto most = test.claims().number("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS");
  const std::vector<std::size_t> ones(wrong ? std::min<std::size_t>(most, 64) + 1 : 1, 1);
  return try_launch(test, test.queue(), idle_kernel(test), ones, ones);
}

Status try_large_group(Fixture& test, bool wrong) {
  const std::size_t items = wrong ? 2 * test.claims().number("CL_DEVICE_MAX_WORK_GROUP_SIZE") : 1;
  return try_groups(test, idle_kernel(test), items, items);
}

// Programs built without -cl-std are OpenCL C 1.x, whose groups are all of one size.
Status try_remainder(Fixture& test, bool wrong) {
  require_pairs(test);
  return try_groups(test, idle_kernel(test), wrong ? 3 : 4, 2);
}

Status try_other_group(Fixture& test, bool wrong) {
  const auto kernel = test.kernel("alone");
  test.set_arguments(kernel, {test.output<cl_uint>(1)});
  return try_groups(test, kernel, 2, wrong ? 2 : 1);
}

Status try_unset_argument(Fixture& test, bool wrong) {
  const auto kernel = test.kernel();
  test.set_arguments(kernel, {test.output<cl_uint>(1)});
  if (!wrong) test.call(cl::SetKernelArg, kernel, 1, sizeof(cl_uint), test.host<cl_uint>({0}));
  test.call(cl::SetKernelArg, kernel, 2, 4, nullptr);
  return try_groups(test, kernel, 1, 1);
}

Status try_foreign_queue(Fixture& test, bool wrong) {
  const auto queue = test.create(cl::CreateCommandQueue, foreign_if(test, wrong), test.device(), 0);
  return try_launch(test, queue, idle_kernel(test), {1}, {1});
}

Status try_argument(Fixture& test, cl_uint index, std::size_t bytes, bool without_value = false) {
  return test.try_call(cl::SetKernelArg, test.kernel(), index, bytes,
                       null_if<const void*>(without_value, test.host<cl_uint>({0, 0, 0, 0})));
}

Host<cl_program> program_of(Fixture& test, const Kernel& kernel) {
  return test.query<cl_program>(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_PROGRAM));
}

Status try_name(Fixture& test, bool wrong) {
  const auto program = program_of(test, test.kernel());
  return test.try_create(cl::CreateKernel, program.element(), wrong ? "idl" : "idle").status;
}

Status try_unbuilt(Fixture& test, bool wrong) {
  if (!wrong) return try_name(test, false);
  return test.try_create(cl::CreateKernel, test.program_from(test.source()), "idle").status;
}

Status try_rebuild(Fixture& test, bool wrong) {
  const auto program = test.build(test.source());
  const auto kernel = test.kernel(program, "idle");
  if (!wrong) test.release(kernel);
  return test.try_call(cl::BuildProgram, program, 1, test.device(), "", nullptr, nullptr);
}

Status try_source(Fixture& test, bool wrong) {
  const auto strings = test.list<const char*>({"\n", wrong ? Operand(nullptr) : Operand("\n")});
  return test.try_create(cl::CreateProgramWithSource, test.context(), 2, strings, nullptr).status;
}

}  // namespace

void add_kernel_mistakes(Catalog& catalog) {
  const std::vector group_codes{CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE};
  // clang-format off
  const std::vector<Mistake> mistakes{
      {"program.null-string", "clCreateProgramWithSource", "a null string", {CL_INVALID_VALUE},
       try_source},
      {"program.kernel-name", "clCreateKernel", "a name that no kernel has",
       {CL_INVALID_KERNEL_NAME}, try_name},
      {"program.unbuilt", "clCreateKernel", "a program that was never built",
       {CL_INVALID_PROGRAM_EXECUTABLE}, try_unbuilt},
      {"program.in-use", "clBuildProgram", "a program that still has kernels",
       {CL_INVALID_OPERATION}, try_rebuild},
      {"argument.index", "clSetKernelArg", "an index past the last argument", {CL_INVALID_ARG_INDEX},
       [](Fixture& test, bool wrong) { return try_argument(test, wrong ? 3 : 1, 4); }},
      {"argument.too-wide", "clSetKernelArg", "8 bytes for a uint", {CL_INVALID_ARG_SIZE},
       [](Fixture& test, bool wrong) { return try_argument(test, 1, wrong ? 8 : 4); }},
      {"argument.too-narrow", "clSetKernelArg", "2 bytes for a uint", {CL_INVALID_ARG_SIZE},
       [](Fixture& test, bool wrong) { return try_argument(test, 1, wrong ? 2 : 4); }},
      {"argument.buffer-size", "clSetKernelArg", "a buffer's size in place of sizeof(cl_mem)",
       {CL_INVALID_ARG_SIZE},
       [](Fixture& test, bool wrong) { return try_argument(test, 0, wrong ? 16 : sizeof(cl_mem)); }},
      {"argument.null", "clSetKernelArg", "a null pointer for a uint", {CL_INVALID_ARG_VALUE},
       [](Fixture& test, bool wrong) { return try_argument(test, 1, 4, wrong); }},
      {"launch.unset-argument", "clEnqueueNDRangeKernel", "a kernel with an unset argument",
       {CL_INVALID_KERNEL_ARGS}, try_unset_argument},
      {"launch.dimensions", "clEnqueueNDRangeKernel", "more dimensions than the device has",
       {CL_INVALID_WORK_DIMENSION}, try_dimensions},
      {"launch.large-group", "clEnqueueNDRangeKernel", "a group of twice the device's limit",
       group_codes, try_large_group},
      {"launch.remainder", "clEnqueueNDRangeKernel", "3 work-items in groups of 2 in OpenCL C 1.x",
       {CL_INVALID_WORK_GROUP_SIZE}, try_remainder},
      {"launch.required-group", "clEnqueueNDRangeKernel",
       "a group that contradicts reqd_work_group_size", group_codes, try_other_group},
      {"context.kernel", "clEnqueueNDRangeKernel", "a kernel of another context",
       {CL_INVALID_CONTEXT}, try_foreign_queue},
  };
  // clang-format on
  add_mistakes(catalog, mistakes, {kernels::errors::targets, "idle", {"alone"}});
}

}  // namespace clprobe::probes::errors
