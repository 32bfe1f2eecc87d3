// The functions that extensions add to the API.
#include "extensions/parts.hpp"

namespace clprobe::probes::extending {
namespace {

struct EntryPoints {
  const char* extension;
  const char* functions;  // those that every revision of it has
};

constexpr EntryPoints entry_points[] = {
    {"cl_khr_il_program", "clCreateProgramWithILKHR"},
    {"cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"},
    {"cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"},
    {"cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"},
    {"cl_khr_terminate_context", "clTerminateContextKHR"},
    {"cl_khr_gl_sharing", "clGetGLContextInfoKHR"},
    {"cl_khr_command_buffer",
     "clCreateCommandBufferKHR clCommandNDRangeKernelKHR clCommandCopyBufferKHR "
     "clCommandFillBufferKHR clFinalizeCommandBufferKHR clEnqueueCommandBufferKHR "
     "clGetCommandBufferInfoKHR clReleaseCommandBufferKHR"},
    {"cl_khr_command_buffer_multi_device", "clRemapCommandBufferKHR"},
    {"cl_khr_command_buffer_mutable_dispatch",
     "clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR"},
    {"cl_khr_semaphore",
     "clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR "
     "clReleaseSemaphoreKHR"},
    {"cl_khr_external_memory",
     "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"},
    {"cl_intel_unified_shared_memory",
     "clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL "
     "clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemFillINTEL "
     "clEnqueueMemcpyINTEL clEnqueueMemAdviseINTEL"},
};

void functions_are_found(Fixture& test) {
  for (const auto& entry : entry_points) {
    test.in_case(entry.extension, [&] {
      if (!test.claims().has_extension(entry.extension))
        Fixture::skip("the device advertises no extension that adds functions");
      for (const auto& name : text::words(entry.functions)) {
        const auto found = test.try_obtain<void*>(1, cl::GetExtensionFunctionAddressForPlatform,
                                                  test.platform(), name);
        test.phrase_next(
            text::format("{} is advertised, but the address of {} is NULL", entry.extension, name));
        test.expect_not_after(1, test.list<std::size_t>({found.result}).element(),
                              "the address of " + name);
      }
    });
  }
}

}  // namespace

void add_entry_points(Catalog& catalog) {
  catalog.add(
      {.id = "extensions.entry-points",
       .summary = "the functions of each advertised extension have an address",
       .spec = spec::api("clGetExtensionFunctionAddressForPlatform"),
       .advice = "Check each address for NULL, and use the core function where there is one.",
       .needs = {needs::opencl(1, 2)}},
      functions_are_found);
}

}  // namespace clprobe::probes::extending
