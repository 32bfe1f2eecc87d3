// Null, constant, local and repeated pointers as arguments.
#include "args.hpp"

namespace clprobe::probes::args {
namespace {

enum class Null : std::uint8_t { handle, value };

// After a launch with buffers, which shows that the kernel works and may leave something behind.
void pass_null(Fixture& test, Null spelling) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(2);
  test.run(kernel, solo(), {out, test.buffer<cl_uint>({70}), test.buffer<cl_uint>({80})});
  test.expect_equal(test.read(out), {70, 80}, "what a buffer argument points to");
  for (const cl_uint index : {1U, 2U}) {
    if (spelling == Null::handle) {
      test.call(cl::SetKernelArg, kernel, index, sizeof(cl_mem), test.list<cl_mem>({nullptr}));
    } else {
      test.call(cl::SetKernelArg, kernel, index, sizeof(cl_mem), nullptr);
    }
  }
  test.run(kernel, solo());
  test.expect_equal(test.read(out), {1, 2}, [](std::size_t i) {
    return text::format("what the kernel stores if its {} pointer is null",
                        i == 0 ? "global" : "constant");
  });
}

void pass_twice(Fixture& test) {
  const auto out = test.output<cl_uint>(1);
  const auto both = test.output<cl_uint>(1);
  test.run(test.kernel(), solo(), {out, both, both});
  test.expect_all(test.read(out), 2, "what was last stored, read through the other pointer");
  test.expect_all(test.read(both), 2, "the buffer");
}

void share(Fixture& test, const Kernel& kernel, cl_uint count, cl_uint own_count = 0) {
  const auto out = test.output<cl_uint>(count);
  test.run(kernel, solo(), {out, Local{count}, Local{count * sizeof(cl_uint)}, count, own_count});
  test.expect_equal(test.read(out), ramp<cl_uint>(count, 6000, 2),
                    own_count > 0 ? "the sum of local arguments and the kernel's own local array"
                                  : "the sum of two local arguments");
}

void resize_local(Fixture& test) {
  const auto kernel = test.kernel();
  for (const cl_uint count : {4U, 160U, 8U}) share(test, kernel, count);
}

void align_local(Fixture& test) {
  const auto out = test.output<cl_uint>(2);
  test.run(test.kernel(), solo(), {out, Local{1}, Local{16}, Local{3}, Local{64}, cl_uint{63}});
  test.expect_all(test.read(out), 0, [](std::size_t i) {
    return text::format("how far a local {}* is from its alignment", i == 0 ? "uint4" : "uint16");
  });
}

void count_local(Fixture& test) {
  const auto kernel = test.kernel();
  test.set_arguments(kernel, {test.output<cl_uint>(1), Local{100}, Local{400}});
  const auto used = test.query<cl_ulong>(cl::GetKernelWorkGroupInfo, kernel, test.device(),
                                         NAMED(CL_KERNEL_LOCAL_MEM_SIZE));
  test.expect_at_least(used, 500, "CL_KERNEL_LOCAL_MEM_SIZE with local arguments of 500 bytes");
}

void pass_empty_local(Fixture& test) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(1);
  test.set_arguments(kernel, {out, Local{4}, cl_uint{77}});
  test.expect_success(test.try_call(cl::SetKernelArg, kernel, 1, 0, nullptr),
                      "a local argument of no bytes");
  test.run(kernel, solo());
  test.expect_all(test.read(out), 77, "the argument behind it");
}

void add_local(Catalog& catalog) {
  catalog.add({.id = "args.local",
               .summary = "local arguments do not overlap each other",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Declare local arrays in the kernel.",
               .kernel = shared_kernel("share")},
              [](Fixture& test) { share(test, test.kernel(), 20); });
  catalog.add({.id = "args.local.beside-array",
               .summary = "local arguments do not overlap a local array that the kernel declares",
               .subject = "a kernel that has both local arguments and a local array",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Take all local memory as arguments, or declare all of it in the kernel.",
               .after = {"args.local"},
               .kernel = shared_kernel("share")},
              [](Fixture& test) { share(test, test.kernel(), 20, 4); });
  catalog.add({.id = "args.local.resized",
               .summary = "a local argument can grow and shrink between launches",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Use one kernel object for each size.",
               .after = {"args.local"},
               .kernel = shared_kernel("share")},
              resize_local);
  catalog.add({.id = "args.local-alignment",
               .summary = "a local argument is aligned for its type, behind one of an odd size",
               .subject = "the alignment of a local argument behind one of an odd size",
               .spec = spec::c("alignment-of-types"),
               .advice = "Round the size of every local argument up to a multiple of 128 bytes.",
               .after = {"args.local"},
               .kernel = shared_kernel("locate")},
              align_local);
  catalog.add({.id = "args.local-size",
               .summary = "CL_KERNEL_LOCAL_MEM_SIZE includes the local arguments",
               .spec = spec::api("clGetKernelWorkGroupInfo"),
               .advice = "Add the sizes of the local arguments yourself.",
               .kernel = shared_kernel("share"),
               .family = "limits.local-use-reported"},
              count_local);
  catalog.add({.id = "args.local-empty",
               .summary = "a local argument may have no bytes",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Ask for at least one element.",
               .needs = {needs::opencl(3, 1)},
               .kernel = shared_kernel("maybe_share")},
              pass_empty_local);
}

}  // namespace

void add_pointers(Catalog& catalog) {
  const auto add_null = [&](const char* id, const char* summary, Null spelling) {
    catalog.add({.id = id,
                 .summary = summary,
                 .spec = spec::api("clSetKernelArg"),
                 .advice = "Pass a small dummy buffer, and a flag that says not to use it.",
                 .after = {"args.constant"},
                 .kernel = shared_kernel("optional")},
                [spelling](Fixture& test) { pass_null(test, spelling); });
  };
  add_null("args.null.handle", "a null cl_mem arrives as a null pointer", Null::handle);
  add_null("args.null.value", "a null arg_value arrives as a null pointer", Null::value);
  catalog.add({.id = "args.same-buffer",
               .summary = "one buffer passed twice is the same memory through both pointers",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Pass the buffer once, with two offsets.",
               .kernel = shared_kernel("overwrite")},
              pass_twice);
  add_local(catalog);
}

}  // namespace clprobe::probes::args
