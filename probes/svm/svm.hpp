#pragma once

#include "probe/kit.hpp"

// Shared virtual memory. The kernels copy what they see to a plain buffer, so that a fault on the
// way to the device is told from one on the way back.
namespace clprobe::probes::svm {

inline constexpr std::size_t words = 64;
using Words = std::vector<cl_uint>;

inline Words initial(std::size_t count = words) { return ramp<cl_uint>(count, 100); }
inline Words advanced(std::size_t count = words) { return ramp<cl_uint>(count, 301, 3); }

template <class T = cl_uint>
Host<T> allocate(Rig& rig, std::size_t count = words, Named flags = NAMED(CL_MEM_READ_WRITE),
                 cl_uint alignment = 0) {
  return rig.obtain<T>(count, cl::SVMAlloc, rig.context(), flags, count * sizeof(T), alignment);
}

template <class T>
void deallocate(Rig& rig, const Host<T>& memory) {
  rig.call(cl::Finish, rig.queue());
  rig.call(cl::SVMFree, rig.context(), memory);
}

inline void while_mapped(Rig& rig, const Host<cl_uint>& memory, Named flags,
                         const std::function<void()>& use) {
  rig.call(cl::EnqueueSVMMap, rig.queue(), NAMED(CL_TRUE), flags, memory, memory.size_in_bytes(), 0,
           nullptr, nullptr);
  use();
  rig.call(cl::EnqueueSVMUnmap, rig.queue(), memory, 0, nullptr, nullptr);
}

inline void write_mapped(Rig& rig, const Host<cl_uint>& memory, const Words& values) {
  while_mapped(rig, memory, NAMED(CL_MAP_WRITE), [&] { rig.store(memory, values); });
}

inline void expect_held(Rig& rig, const Host<cl_uint>& memory, const Words& values,
                        const char* what) {
  while_mapped(rig, memory, NAMED(CL_MAP_READ), [&] { rig.expect_equal(memory, values, what); });
}

inline Host<cl_uint> initialised(Rig& rig) {
  auto memory = allocate(rig);
  write_mapped(rig, memory, initial());
  return memory;
}

template <class T>
void copy(Rig& rig, const Host<T>& to, const Host<T>& from) {
  rig.call(cl::EnqueueSVMMemcpy, rig.queue(), NAMED(CL_TRUE), to, from, from.size_in_bytes(), 0,
           nullptr, nullptr);
}

// Runs a work-item for each of the values that the kernel must see.
template <class T>
void expect_seen(Rig& rig, const Kernel& kernel, const Host<T>& shared, const Words& values) {
  const auto seen = rig.output<cl_uint>(values.size());
  rig.call(cl::SetKernelArgSVMPointer, kernel, 1, shared);
  rig.run(kernel, {.global = values.size(), .local = 1}, {seen});
  rig.expect_equal(rig.read(seen), values, "what the kernel finds in shared memory");
}

inline void go_round(Rig& rig, const Host<cl_uint>& memory) {
  expect_seen(rig, rig.kernel(), memory, initial());
  expect_held(rig, memory, advanced(), "what the kernel left, once mapped");
}

inline cl_uint largest_type(Rig& rig) { return rig.claims().has_int64() ? 128 : 64; }

Need capability(const char* flag);
// Adds what all these probes need. `kernel` may be null.
void add(Catalog& catalog, ProbeInfo info, const char* kernel, void (*body)(Rig&));

void add_sharing(Catalog& catalog);
void add_commands(Catalog& catalog);
void add_addresses(Catalog& catalog);

}  // namespace clprobe::probes::svm
