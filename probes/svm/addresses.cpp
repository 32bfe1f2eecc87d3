// Pointers into shared memory.
#include "svm.hpp"

namespace clprobe::probes::svm {
namespace {

void pass_inner_pointer(Rig& rig) {
  const auto memory = allocate(rig, words + 3);
  write_mapped(rig, memory, ramp<cl_uint>(words + 3, 97));
  expect_seen(rig, rig.kernel(), memory.slice(3, words), initial());
  expect_held(rig, memory.slice(0, 4), {97, 98, 99, 301}, "the words around the pointer");
  deallocate(rig, memory);
}

void pass_as_constant(Rig& rig) {
  const auto memory = initialised(rig);
  expect_seen(rig, rig.kernel(), memory, initial());
  deallocate(rig, memory);
}

// Gives the address's low bits, and the whole of it.
Host<std::size_t> locate(Rig& rig, const Host<cl_uchar>& memory, cl_uint mask) {
  const auto kernel = rig.kernel();
  const auto address = rig.output<std::size_t>(2);
  rig.call(cl::SetKernelArgSVMPointer, kernel, 1, memory);
  rig.call(cl::SetKernelArg, kernel, 2, sizeof mask, rig.host<cl_uint>({mask}, "mask"));
  rig.run(kernel, {.global = 1, .local = 1}, {address});
  return rig.read(address);
}

void compare_addresses(Rig& rig) {
  const auto memory = allocate<cl_uchar>(rig);
  rig.expect_same(locate(rig, memory, 0).element(1), memory, "the address that the kernel gets");
  deallocate(rig, memory);
}

void align(Rig& rig) {
  for (const cl_uint asked : {0U, 64U}) {
    // Several at once, as one may be aligned by luck.
    std::vector<Host<cl_uchar>> blocks;
    for (int i = 0; i < 3; ++i) {
      blocks.push_back(allocate<cl_uchar>(rig, 1, NAMED(CL_MEM_READ_WRITE), asked));
    }
    const auto due = asked == 0 ? largest_type(rig) : asked;
    for (const auto& block : blocks) {
      rig.expect_all(locate(rig, block, due - 1).slice(0, 1), 0,
                     text::format("the address modulo {}, with an alignment of {}", due, asked));
    }
    for (const auto& block : blocks) deallocate(rig, block);
  }
}

void follow_pointers(Rig& rig) {
  const auto memory = initialised(rig);
  const auto links = allocate<void*>(rig, 3);
  copy(rig, links, rig.list<void*>({memory.slice(2, 1), memory, memory.slice(1, 1)}));
  const auto kernel = rig.kernel();
  rig.call(cl::SetKernelExecInfo, kernel, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS), sizeof(void*),
           rig.list<void*>({memory}));
  expect_seen(rig, kernel, links, {102, 100, 101});
  expect_held(rig, memory.slice(0, 3), advanced(3), "what the kernel left through the pointers");
  deallocate(rig, links);
  deallocate(rig, memory);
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
