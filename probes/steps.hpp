#pragma once

#include <array>
#include <cstring>

#include "probe/kit.hpp"

// What the probes of the host API share: memory, events, errors and images.
namespace clprobe::probes::steps {

inline constexpr Named blocking = NAMED(CL_TRUE);
inline constexpr Named non_blocking = NAMED(CL_FALSE);

Queue new_queue(Fixture& test, Named properties = NAMED(0));
Memory new_buffer(Fixture& test, Named flags, std::size_t bytes);
// The least origin above 0 that a sub-buffer can have, in bytes.
std::size_t least_origin(const Fixture& test);
Host<cl_buffer_region> region_of(Fixture& test, std::size_t origin, std::size_t bytes);
Memory sub_buffer(Fixture& test, const Memory& parent, std::size_t origin, std::size_t bytes);
Host<cl_image_format> image_format(Fixture& test, Named order, Named type);
Host<cl_uint> read_words(Fixture& test, const Queue& queue, const Memory& from, std::size_t count);

// The smoke test's kernel, which is compiled already: out[i] = in[i] * 3 + 1 for this many words.
inline constexpr std::size_t words = 16;
inline constexpr std::size_t word_bytes = words * sizeof(cl_uint);
KernelSpec scale_spec();
Kernel scale_kernel(Fixture& test, const Memory& in, const Memory& out);
void bind_scale(Fixture& test, const Kernel& kernel, const Memory& in, const Memory& out);
// Launches that kernel without waiting for it.
Event enqueue_scale(Fixture& test, const Queue& queue, const Kernel& kernel,
                    const std::vector<Operand>& wait_list = {});
// What that many runs make of ramp(words).
std::vector<cl_uint> scaled(std::size_t times = 1);

// Runs that kernel on a buffer of its own, and checks the result.
void check_scaling(Fixture& test, const Queue& queue, const Kernel& kernel);

// Callbacks keep a record of two numbers: how often they were called, and what they were told.
Host<cl_int> call_record(Fixture& test);
// For callbacks. It multiplies the second number by `kept`, and adds to it.
void record_call(void* record, cl_int kept, cl_int added);
// Stores the status.
Callback<void(CL_CALLBACK*)(cl_event, cl_int, void*)> event_recorder();
// These append their digit, 1 or 2.
Callback<void(CL_CALLBACK*)(cl_mem, void*)> buffer_recorder(int digit);
Callback<void(CL_CALLBACK*)(cl_context, void*)> context_recorder();
// Gives the callbacks three seconds to come.
void expect_calls(Fixture& test, const Host<cl_int>& record, cl_int calls, const std::string& what);
// Whether `done` came true within three seconds.
bool comes_true(const std::function<bool()>& done);

// Where a box lies in a flat array, in elements.
using Triple = std::array<std::size_t, 3>;
struct Placement {
  Triple origin;
  std::size_t row_pitch;
  std::size_t slice_pitch;

  std::size_t offset(std::size_t y, std::size_t z) const {
    return origin[0] + (origin[1] + y) * row_pitch + (origin[2] + z) * slice_pitch;
  }
};
Host<std::size_t> triple(Fixture& test, const Triple& values);

template <class T>
void copy_box(const T* from, const Placement& source, T* to, const Placement& target,
              const Triple& region) {
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      std::memcpy(to + target.offset(y, z), from + source.offset(y, z), region[0] * sizeof(T));
    }
  }
}

}  // namespace clprobe::probes::steps
