// The commands that work on shared memory.
#include "svm.hpp"

namespace clprobe::probes::svm {
namespace {

void copy_around(Rig& rig) {
  const auto first = allocate(rig);
  const auto second = allocate(rig, words + 1);
  copy(rig, first, rig.host(initial()));
  expect_seen(rig, rig.kernel(), first, initial());
  copy(rig, second.slice(1, words), first);
  const auto back = rig.poisoned<cl_uint>(words);
  copy(rig, back, second.slice(1, words));
  rig.expect_equal(back, advanced(), "what was copied between allocations, and then to the host");
  deallocate(rig, first);
  deallocate(rig, second);
}

void fill(Rig& rig) {
  for (std::size_t size = 1; size <= largest_type(rig); size *= 2) {
    rig.in_case(text::format("a pattern of {}", text::counted(size, "byte")), [&] {
      constexpr std::size_t span = 256;
      const auto memory = allocate(rig, 2 * words);
      auto expected = initial(2 * words);
      write_mapped(rig, memory, expected);
      const auto pattern = ramp<cl_uchar>(size, 1);
      rig.call(cl::EnqueueSVMMemFill, rig.queue(), memory.slice(words / 2, words),
               rig.host(pattern), size, span, 0, nullptr, nullptr);
      auto* filled = reinterpret_cast<cl_uchar*>(&expected[words / 2]);
      for (std::size_t i = 0; i < span; ++i) filled[i] = pattern[i % size];
      expect_held(rig, memory, expected, "the filled range and its surroundings");
      deallocate(rig, memory);
    });
  }
}

void wrap_in_buffer(Rig& rig) {
  const auto memory = initialised(rig);
  rig.call(cl::Finish, rig.queue());
  const auto buffer = rig.create(cl::CreateBuffer, rig.context(), NAMED(CL_MEM_USE_HOST_PTR),
                                 memory.size_in_bytes(), memory);
  rig.expect_all(rig.query<cl_bool>(cl::GetMemObjectInfo, buffer, NAMED(CL_MEM_USES_SVM_POINTER)),
                 CL_TRUE, "CL_MEM_USES_SVM_POINTER");
  const auto kernel = rig.kernel();
  rig.run(kernel, {.global = words, .local = 1}, {rig.output<cl_uint>(words), buffer});
  expect_seen(rig, kernel, memory, advanced());
  rig.release(buffer);
  deallocate(rig, memory);
}

void free_in_turn(Rig& rig) {
  const auto memory = initialised(rig);
  const auto kernel = rig.kernel();
  const auto seen = rig.output<cl_uint>(words);
  rig.set_arguments(kernel, {seen});
  rig.call(cl::SetKernelArgSVMPointer, kernel, 1, memory);
  rig.call(cl::EnqueueNDRangeKernel, rig.queue(), kernel, 1, nullptr, rig.sizes({words}),
           rig.sizes({1}), 0, nullptr, nullptr);
  rig.call(cl::EnqueueSVMFree, rig.queue(), 1, rig.list<void*>({memory}), nullptr, nullptr, 0,
           nullptr, nullptr);
  rig.expect_equal(rig.read(seen), initial(), "what the kernel finds before the memory is freed");
}

void migrate(Rig& rig) {
  const auto memory = initialised(rig);
  const auto pointers = rig.list<const void*>({memory});
  rig.call(cl::EnqueueSVMMigrateMem, rig.queue(), 1, pointers, rig.sizes({memory.size_in_bytes()}),
           NAMED(CL_MIGRATE_MEM_OBJECT_HOST), 0, nullptr, nullptr);
  rig.call(cl::EnqueueSVMMigrateMem, rig.queue(), 1, pointers, nullptr, 0, 0, nullptr, nullptr);
  go_round(rig, memory);
  deallocate(rig, memory);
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
