// The commands that work on shared memory.
#include "svm.hpp"

namespace clprobe::probes::svm {
namespace {

void copy_around(Fixture& test) {
  const auto first = allocate(test);
  const auto second = allocate(test, words + 1);
  copy(test, first, test.host(initial()));
  expect_seen(test, test.kernel(), first, initial());
  copy(test, second.slice(1, words), first);
  const auto back = test.poisoned<cl_uint>(words);
  copy(test, back, second.slice(1, words));
  test.expect_equal(back, advanced(), "what was copied between allocations, and then to the host");
  deallocate(test, first);
  deallocate(test, second);
}

void fill(Fixture& test) {
  for (std::size_t size = 1; size <= largest_type(test); size *= 2) {
    test.in_case(text::format("a pattern of {}", text::counted(size, "byte")), [&] {
      constexpr std::size_t span = 256;
      const auto memory = allocate(test, 2 * words);
      auto expected = initial(2 * words);
      write_mapped(test, memory, expected);
      const auto pattern = ramp<cl_uchar>(size, 1);
      test.call(cl::EnqueueSVMMemFill, test.queue(), memory.slice(words / 2, words),
                test.host(pattern), size, span, 0, nullptr, nullptr);
      auto* filled = reinterpret_cast<cl_uchar*>(&expected[words / 2]);
      for (std::size_t i = 0; i < span; ++i) filled[i] = pattern[i % size];
      expect_held(test, memory, expected, "the filled range and its surroundings");
      deallocate(test, memory);
    });
  }
}

void wrap_in_buffer(Fixture& test) {
  const auto memory = initialised(test);
  test.call(cl::Finish, test.queue());
  const auto buffer = test.create(cl::CreateBuffer, test.context(), NAMED(CL_MEM_USE_HOST_PTR),
                                  memory.size_in_bytes(), memory);
  test.expect_all(test.query<cl_bool>(cl::GetMemObjectInfo, buffer, NAMED(CL_MEM_USES_SVM_POINTER)),
                  CL_TRUE, "CL_MEM_USES_SVM_POINTER");
  const auto kernel = test.kernel();
  test.run(kernel, {.global = words, .local = 1}, {test.output<cl_uint>(words), buffer});
  expect_seen(test, kernel, memory, advanced());
  test.release(buffer);
  deallocate(test, memory);
}

void free_in_turn(Fixture& test) {
  const auto memory = initialised(test);
  const auto kernel = test.kernel();
  const auto seen = test.output<cl_uint>(words);
  test.set_arguments(kernel, {seen});
  test.call(cl::SetKernelArgSVMPointer, kernel, 1, memory);
  test.call(cl::EnqueueNDRangeKernel, test.queue(), kernel, 1, nullptr, test.sizes({words}),
            test.sizes({1}), 0, nullptr, nullptr);
  test.call(cl::EnqueueSVMFree, test.queue(), 1, test.list<void*>({memory}), nullptr, nullptr, 0,
            nullptr, nullptr);
  test.expect_equal(test.read(seen), initial(), "what the kernel finds before the memory is freed");
}

void migrate(Fixture& test) {
  const auto memory = initialised(test);
  const auto pointers = test.list<const void*>({memory});
  test.call(cl::EnqueueSVMMigrateMem, test.queue(), 1, pointers,
            test.sizes({memory.size_in_bytes()}), NAMED(CL_MIGRATE_MEM_OBJECT_HOST), 0, nullptr,
            nullptr);
  test.call(cl::EnqueueSVMMigrateMem, test.queue(), 1, pointers, nullptr, 0, 0, nullptr, nullptr);
  go_round(test, memory);
  deallocate(test, memory);
}

}  // namespace

void add_commands(Catalog& catalog) {
  add(catalog,
      {.id = "svm.copy",
       .summary = "clEnqueueSVMMemcpy copies to, between and from allocations",
       .spec = spec::api("clEnqueueSVMMemcpy"),
       .advice = "Map the allocation, and use memcpy."},
      "advance", copy_around);
  add(catalog,
      {.id = "svm.fill",
       .summary = "clEnqueueSVMMemFill repeats a pattern of each size, within its range",
       .spec = spec::api("clEnqueueSVMMemFill"),
       .advice = "Fill the memory from a kernel."},
      nullptr, fill);
  add(catalog,
      {.id = "svm.as-buffer",
       .summary = "a buffer created on an allocation says so, and is the same memory",
       .spec = spec::api("clCreateBuffer"),
       .advice = "Pass the allocation with clSetKernelArgSVMPointer only."},
      "advance", wrap_in_buffer);
  add(catalog,
      {.id = "svm.enqueued-free",
       .summary = "clEnqueueSVMFree lets the kernel before it finish",
       .spec = spec::api("clEnqueueSVMFree"),
       .advice = "Call clFinish, and then clSVMFree."},
      "advance", free_in_turn);
  add(catalog,
      {.id = "svm.migrate",
       .summary = "an allocation keeps its contents when it moves to the host and back",
       .spec = spec::api("clEnqueueSVMMigrateMem"),
       .advice = "Leave out clEnqueueSVMMigrateMem, which is only a hint.",
       .needs = {needs::opencl(2, 1)}},
      "advance", migrate);
}

}  // namespace clprobe::probes::svm
