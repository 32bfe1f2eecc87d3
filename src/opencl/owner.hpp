#pragma once

#include "opencl/headers.hpp"

namespace clprobe {

// The object among a call's arguments whose table has the function. It is the first for all but
// clWaitForEvents, clCreateContext and clCreateContextFromType.
const void* owner(const void* first, auto... /*rest*/) { return first; }
inline const void* owner(cl_uint count, const cl_event* events) {
  return count > 0 && events != nullptr ? events[0] : nullptr;
}
const void* owner(const cl_context_properties* /*properties*/, cl_uint count,
                  const cl_device_id* devices, auto... /*rest*/) {
  return count > 0 && devices != nullptr ? devices[0] : nullptr;
}
const void* owner(const cl_context_properties* properties, cl_device_type /*type*/,
                  auto... /*rest*/) {
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] == CL_CONTEXT_PLATFORM) return reinterpret_cast<const void*>(properties[1]);
  }
  return nullptr;
}

}  // namespace clprobe
