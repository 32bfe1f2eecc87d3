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
Host<T> allocate(Fixture& test, std::size_t count = words, Named flags = NAMED(CL_MEM_READ_WRITE),
                 cl_uint alignment = 0) {
  return test.obtain<T>(count, cl::SVMAlloc, test.context(), flags, count * sizeof(T), alignment);
}

template <class T>
void deallocate(Fixture& test, const Host<T>& memory) {
  test.call(cl::Finish, test.queue());
  test.call(cl::SVMFree, test.context(), memory);
}

inline void while_mapped(Fixture& test, const Host<cl_uint>& memory, Named flags,
                         const std::function<void()>& use) {
  test.call(cl::EnqueueSVMMap, test.queue(), NAMED(CL_TRUE), flags, memory, memory.size_in_bytes(),
            0, nullptr, nullptr);
  use();
  test.call(cl::EnqueueSVMUnmap, test.queue(), memory, 0, nullptr, nullptr);
}

inline void write_mapped(Fixture& test, const Host<cl_uint>& memory, const Words& values) {
  while_mapped(test, memory, NAMED(CL_MAP_WRITE), [&] { test.store(memory, values); });
}

inline void expect_held(Fixture& test, const Host<cl_uint>& memory, const Words& values,
                        const char* what) {
  while_mapped(test, memory, NAMED(CL_MAP_READ), [&] { test.expect_equal(memory, values, what); });
}

inline Host<cl_uint> initialised(Fixture& test) {
  auto memory = allocate(test);
  write_mapped(test, memory, initial());
  return memory;
}

template <class T>
void copy(Fixture& test, const Host<T>& to, const Host<T>& from) {
  test.call(cl::EnqueueSVMMemcpy, test.queue(), NAMED(CL_TRUE), to, from, from.size_in_bytes(), 0,
            nullptr, nullptr);
}

// Runs a work-item for each of the values that the kernel must see.
template <class T>
void expect_seen(Fixture& test, const Kernel& kernel, const Host<T>& shared, const Words& values) {
  const auto seen = test.output<cl_uint>(values.size());
  test.call(cl::SetKernelArgSVMPointer, kernel, 1, shared);
  test.run(kernel, {.global = values.size(), .local = 1}, {seen});
  test.expect_equal(test.read(seen), values, "what the kernel finds in shared memory");
}

inline void go_round(Fixture& test, const Host<cl_uint>& memory) {
  expect_seen(test, test.kernel(), memory, initial());
  expect_held(test, memory, advanced(), "what the kernel left, once mapped");
}

inline cl_uint largest_type(Fixture& test) { return test.claims().has_int64() ? 128 : 64; }

Need capability(const char* flag);
// Adds what all these probes need. `kernel` may be null.
void add(Catalog& catalog, ProbeInfo info, const char* kernel, void (*body)(Fixture&));

void add_sharing(Catalog& catalog);
void add_commands(Catalog& catalog);
void add_addresses(Catalog& catalog);

}  // namespace clprobe::probes::svm
