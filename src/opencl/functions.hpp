#pragma once

#include "opencl/headers.hpp"

// The function table: cl::Finish stands for clFinish, and so on. Call them through Calls.
namespace clprobe::cl {

template <class Signature>
struct Function {
  const char* name;
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name.
#define CLPROBE_FUNCTION(name) \
  inline constexpr Function<decltype(::cl##name)> name { "cl" #name }
// NOLINTEND(bugprone-macro-parentheses)

CLPROBE_FUNCTION(BuildProgram);
CLPROBE_FUNCTION(CloneKernel);
CLPROBE_FUNCTION(CompileProgram);
CLPROBE_FUNCTION(CreateBuffer);
CLPROBE_FUNCTION(CreateBufferWithProperties);
CLPROBE_FUNCTION(CreateCommandQueue);
CLPROBE_FUNCTION(CreateCommandQueueWithProperties);
CLPROBE_FUNCTION(CreateContext);
CLPROBE_FUNCTION(CreateContextFromType);
CLPROBE_FUNCTION(CreateImage);
CLPROBE_FUNCTION(CreateImage2D);
CLPROBE_FUNCTION(CreateImage3D);
CLPROBE_FUNCTION(CreateImageWithProperties);
CLPROBE_FUNCTION(CreateKernel);
CLPROBE_FUNCTION(CreateKernelsInProgram);
CLPROBE_FUNCTION(CreatePipe);
CLPROBE_FUNCTION(CreateProgramWithBinary);
CLPROBE_FUNCTION(CreateProgramWithIL);
CLPROBE_FUNCTION(CreateProgramWithSource);
CLPROBE_FUNCTION(CreateSampler);
CLPROBE_FUNCTION(CreateSamplerWithProperties);
CLPROBE_FUNCTION(CreateSubBuffer);
CLPROBE_FUNCTION(CreateSubDevices);
CLPROBE_FUNCTION(CreateUserEvent);
CLPROBE_FUNCTION(EnqueueBarrier);
CLPROBE_FUNCTION(EnqueueBarrierWithWaitList);
CLPROBE_FUNCTION(EnqueueCopyBuffer);
CLPROBE_FUNCTION(EnqueueCopyBufferRect);
CLPROBE_FUNCTION(EnqueueCopyBufferToImage);
CLPROBE_FUNCTION(EnqueueCopyImage);
CLPROBE_FUNCTION(EnqueueCopyImageToBuffer);
CLPROBE_FUNCTION(EnqueueFillBuffer);
CLPROBE_FUNCTION(EnqueueFillImage);
CLPROBE_FUNCTION(EnqueueMapBuffer);
CLPROBE_FUNCTION(EnqueueMapImage);
CLPROBE_FUNCTION(EnqueueMarker);
CLPROBE_FUNCTION(EnqueueMarkerWithWaitList);
CLPROBE_FUNCTION(EnqueueMigrateMemObjects);
CLPROBE_FUNCTION(EnqueueNDRangeKernel);
CLPROBE_FUNCTION(EnqueueNativeKernel);
CLPROBE_FUNCTION(EnqueueReadBuffer);
CLPROBE_FUNCTION(EnqueueReadBufferRect);
CLPROBE_FUNCTION(EnqueueReadImage);
CLPROBE_FUNCTION(EnqueueSVMFree);
CLPROBE_FUNCTION(EnqueueSVMMap);
CLPROBE_FUNCTION(EnqueueSVMMemFill);
CLPROBE_FUNCTION(EnqueueSVMMemcpy);
CLPROBE_FUNCTION(EnqueueSVMMigrateMem);
CLPROBE_FUNCTION(EnqueueSVMUnmap);
CLPROBE_FUNCTION(EnqueueTask);
CLPROBE_FUNCTION(EnqueueUnmapMemObject);
CLPROBE_FUNCTION(EnqueueWaitForEvents);
CLPROBE_FUNCTION(EnqueueWriteBuffer);
CLPROBE_FUNCTION(EnqueueWriteBufferRect);
CLPROBE_FUNCTION(EnqueueWriteImage);
CLPROBE_FUNCTION(Finish);
CLPROBE_FUNCTION(Flush);
CLPROBE_FUNCTION(GetCommandQueueInfo);
CLPROBE_FUNCTION(GetContextInfo);
CLPROBE_FUNCTION(GetDeviceAndHostTimer);
CLPROBE_FUNCTION(GetDeviceIDs);
CLPROBE_FUNCTION(GetDeviceInfo);
CLPROBE_FUNCTION(GetEventInfo);
CLPROBE_FUNCTION(GetEventProfilingInfo);
CLPROBE_FUNCTION(GetExtensionFunctionAddressForPlatform);
CLPROBE_FUNCTION(GetHostTimer);
CLPROBE_FUNCTION(GetImageInfo);
CLPROBE_FUNCTION(GetKernelArgInfo);
CLPROBE_FUNCTION(GetKernelInfo);
CLPROBE_FUNCTION(GetKernelSubGroupInfo);
CLPROBE_FUNCTION(GetKernelWorkGroupInfo);
CLPROBE_FUNCTION(GetMemObjectInfo);
CLPROBE_FUNCTION(GetPipeInfo);
CLPROBE_FUNCTION(GetPlatformIDs);
CLPROBE_FUNCTION(GetPlatformInfo);
CLPROBE_FUNCTION(GetProgramBuildInfo);
CLPROBE_FUNCTION(GetProgramInfo);
CLPROBE_FUNCTION(GetSamplerInfo);
CLPROBE_FUNCTION(GetSupportedImageFormats);
CLPROBE_FUNCTION(LinkProgram);
CLPROBE_FUNCTION(ReleaseCommandQueue);
CLPROBE_FUNCTION(ReleaseContext);
CLPROBE_FUNCTION(ReleaseDevice);
CLPROBE_FUNCTION(ReleaseEvent);
CLPROBE_FUNCTION(ReleaseKernel);
CLPROBE_FUNCTION(ReleaseMemObject);
CLPROBE_FUNCTION(ReleaseProgram);
CLPROBE_FUNCTION(ReleaseSampler);
CLPROBE_FUNCTION(RetainCommandQueue);
CLPROBE_FUNCTION(RetainContext);
CLPROBE_FUNCTION(RetainDevice);
CLPROBE_FUNCTION(RetainEvent);
CLPROBE_FUNCTION(RetainKernel);
CLPROBE_FUNCTION(RetainMemObject);
CLPROBE_FUNCTION(RetainProgram);
CLPROBE_FUNCTION(RetainSampler);
CLPROBE_FUNCTION(SVMAlloc);
CLPROBE_FUNCTION(SVMFree);
CLPROBE_FUNCTION(SetContextDestructorCallback);
CLPROBE_FUNCTION(SetEventCallback);
CLPROBE_FUNCTION(SetKernelArg);
CLPROBE_FUNCTION(SetKernelArgSVMPointer);
CLPROBE_FUNCTION(SetKernelExecInfo);
CLPROBE_FUNCTION(SetMemObjectDestructorCallback);
CLPROBE_FUNCTION(SetProgramSpecializationConstant);
CLPROBE_FUNCTION(SetUserEventStatus);
CLPROBE_FUNCTION(UnloadPlatformCompiler);
CLPROBE_FUNCTION(WaitForEvents);

#undef CLPROBE_FUNCTION

}  // namespace clprobe::cl
