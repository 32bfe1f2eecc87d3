// Pointers into shared memory.
#include "svm.hpp"

namespace clprobe::probes::svm {
namespace {

void pass_inner_pointer(Fixture& test) {
  const auto memory = allocate(test, words + 3);
  write_mapped(test, memory, ramp<cl_uint>(words + 3, 97));
  expect_seen(test, test.kernel(), memory.slice(3, words), initial());
  expect_held(test, memory.slice(0, 4), {97, 98, 99, 301}, "the words around the pointer");
  deallocate(test, memory);
}

void pass_as_constant(Fixture& test) {
  const auto memory = initialised(test);
  expect_seen(test, test.kernel(), memory, initial());
  deallocate(test, memory);
}

// Gives the address's low bits, and the whole of it.
Host<std::size_t> locate(Fixture& test, const Host<cl_uchar>& memory, cl_uint mask) {
  const auto kernel = test.kernel();
  const auto address = test.output<std::size_t>(2);
  test.call(cl::SetKernelArgSVMPointer, kernel, 1, memory);
  test.call(cl::SetKernelArg, kernel, 2, sizeof mask, test.host<cl_uint>({mask}, "mask"));
  test.run(kernel, {.global = 1, .local = 1}, {address});
  return test.read(address);
}

void compare_addresses(Fixture& test) {
  const auto memory = allocate<cl_uchar>(test);
  test.expect_same(locate(test, memory, 0).element(1), memory, "the address that the kernel gets");
  deallocate(test, memory);
}

void align(Fixture& test) {
  for (const cl_uint asked : {0U, 64U}) {
    // Several at once, as one may be aligned by luck.
    std::vector<Host<cl_uchar>> blocks;
    for (int i = 0; i < 3; ++i) {
      blocks.push_back(allocate<cl_uchar>(test, 1, NAMED(CL_MEM_READ_WRITE), asked));
    }
    const auto due = asked == 0 ? largest_type(test) : asked;
    for (const auto& block : blocks) {
      test.expect_all(locate(test, block, due - 1).slice(0, 1), 0,
                      text::format("the address modulo {}, with an alignment of {}", due, asked));
    }
    for (const auto& block : blocks) deallocate(test, block);
  }
}

void follow_pointers(Fixture& test) {
  const auto memory = initialised(test);
  const auto links = allocate<void*>(test, 3);
  copy(test, links, test.list<void*>({memory.slice(2, 1), memory, memory.slice(1, 1)}));
  const auto kernel = test.kernel();
  test.call(cl::SetKernelExecInfo, kernel, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS), sizeof(void*),
            test.list<void*>({memory}));
  expect_seen(test, kernel, links, {102, 100, 101});
  expect_held(test, memory.slice(0, 3), advanced(3), "what the kernel left through the pointers");
  deallocate(test, links);
  deallocate(test, memory);
}

}  // namespace

void add_addresses(Catalog& catalog) {
  add(catalog,
      {.id = "svm.same-address",
       .summary = "an allocation has the same address in a kernel as on the host",
       .spec = spec::api("shared-virtual-memory"),
       .advice = "Store offsets instead of pointers."},
      "locate", compare_addresses);
  add(catalog,
      {.id = "svm.alignment",
       .summary = "an allocation is aligned as asked, and by default for the largest type",
       .spec = spec::api("clSVMAlloc"),
       .advice = "Allocate more, and align the pointer yourself."},
      "locate", align);
  add(catalog,
      {.id = "svm.inner-pointer",
       .summary = "an argument may point into the middle of an allocation",
       .spec = spec::api("clSetKernelArgSVMPointer"),
       .advice = "Pass the allocation's start, and an offset."},
      "advance", pass_inner_pointer);
  add(catalog,
      {.id = "svm.constant-pointer",
       .summary = "an allocation can be passed as a pointer to constant memory",
       .spec = spec::api("clSetKernelArgSVMPointer"),
       .advice = "Declare the argument global const."},
      "copy_constant", pass_as_constant);
  add(catalog,
      {.id = "svm.stored-pointers",
       .summary = "a kernel can follow stored pointers into an allocation that is no argument",
       .spec = spec::api("clSetKernelExecInfo"),
       .advice = "Pass every allocation as an argument, and store offsets.",
       .after = {"svm.copy", "svm.same-address"}},
      "follow", follow_pointers);
}

}  // namespace clprobe::probes::svm
