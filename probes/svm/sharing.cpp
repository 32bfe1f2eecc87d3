// When host and device see each other's writes.
#include "svm.hpp"

namespace clprobe::probes::svm {
namespace {

void share_coarsely(Fixture& test) {
  const auto memory = initialised(test);
  go_round(test, memory);
  deallocate(test, memory);
}

void share_directly(Fixture& test, const Host<cl_uint>& memory) {
  test.store(memory, initial());
  expect_seen(test, test.kernel(), memory, initial());
  test.expect_equal(memory, advanced(), "what the kernel left, without mapping");
}

void share_finely(Fixture& test) {
  const auto memory = allocate(test, words, NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER));
  share_directly(test, memory);
  deallocate(test, memory);
}

void map_part(Fixture& test) {
  const auto memory = initialised(test);
  go_round(test, memory);
  write_mapped(test, memory.slice(5, 2), {7, 8});
  auto expected = advanced();
  expected[5] = 7;
  expected[6] = 8;
  expect_seen(test, test.kernel(), memory, expected);
  deallocate(test, memory);
}

void count_atomically(Fixture& test) {
  const auto counter = allocate(test, 1, NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS));
  test.store(counter, initial(1));
  const auto kernel = test.kernel();
  const auto seen = test.output<cl_uint>(words);
  test.call(cl::SetKernelArgSVMPointer, kernel, 1, counter);
  test.run(kernel, {.global = words, .local = 1}, {seen});
  const auto tickets = test.read(seen);
  test.sort(tickets);
  test.expect_equal(tickets, initial(), "the sorted results of incrementing a shared counter");
  test.expect_all(counter, initial(words + 1).back(), "the counter, on the host");
  deallocate(test, counter);
}

}  // namespace

void add_sharing(Catalog& catalog) {
  add(catalog,
      {.id = "svm.coarse",
       .summary = "host and kernel see each other's writes to a mapped and unmapped allocation",
       .spec = spec::api("clSVMAlloc"),
       .advice = "Use buffers instead of shared virtual memory."},
      "advance", share_coarsely);
  add(catalog,
      {.id = "svm.partial-map",
       .summary = "writing to a mapped part of an allocation leaves the rest as the kernel left it",
       .spec = spec::api("clEnqueueSVMMap"),
       .advice = "Map whole allocations."},
      "advance", map_part);
  add(catalog,
      {.id = "svm.fine",
       .summary = "a fine-grained allocation needs no mapping",
       .spec = spec::api("shared-virtual-memory"),
       .advice = "Map the allocation as if it were coarse-grained.",
       .needs = {capability("CL_DEVICE_SVM_FINE_GRAIN_BUFFER")}},
      "advance", share_finely);
  add(catalog,
      {.id = "svm.system",
       .summary = "a kernel can use the host's ordinary memory",
       .spec = spec::api("shared-virtual-memory"),
       .advice = "Allocate with clSVMAlloc.",
       .needs = {capability("CL_DEVICE_SVM_FINE_GRAIN_SYSTEM")}},
      "advance",
      [](Fixture& test) { share_directly(test, test.poisoned<cl_uint>(words, "memory")); });
  add(catalog,
      {.id = "svm.atomics",
       .summary = "a counter in memory allocated for atomics loses no update",
       .spec = spec::api("clSVMAlloc"),
       .advice = "Keep the counter in a buffer.",
       .needs = {capability("CL_DEVICE_SVM_FINE_GRAIN_BUFFER"), capability("CL_DEVICE_SVM_ATOMICS"),
                 needs::feature("__opencl_c_atomic_scope_device")},
       .after = {"svm.fine"}},
      "count", count_atomically);
}

}  // namespace clprobe::probes::svm
