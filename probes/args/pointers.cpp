// Null, constant, local and repeated pointers as arguments.
#include "args.hpp"

namespace clprobe::probes::args {
namespace {

enum class Null : std::uint8_t { handle, value };

// After a launch with buffers, which shows that the kernel works and may leave something behind.
void pass_null(Rig& rig, Null spelling) {
  const auto kernel = rig.kernel();
  const auto out = rig.output<cl_uint>(2);
  rig.run(kernel, solo(), {out, rig.buffer<cl_uint>({70}), rig.buffer<cl_uint>({80})});
  rig.expect_equal(rig.read(out), {70, 80}, "what a buffer argument points to");
  for (const cl_uint index : {1U, 2U}) {
    if (spelling == Null::handle) {
      rig.call(cl::SetKernelArg, kernel, index, sizeof(cl_mem), rig.list<cl_mem>({nullptr}));
    } else {
      rig.call(cl::SetKernelArg, kernel, index, sizeof(cl_mem), nullptr);
    }
  }
  rig.run(kernel, solo());
  rig.expect_equal(rig.read(out), {1, 2}, [](std::size_t i) {
    return text::format("what the kernel stores if its {} pointer is null",
                        i == 0 ? "global" : "constant");
  });
}

void look_up(Rig& rig) {
  constexpr std::size_t items = 16;
  const auto out = rig.output<cl_uint>(items);
  rig.run(rig.kernel(), {.global = items},
          {out, rig.buffer(ramp<cl_uchar>(items)), rig.buffer(ramp<cl_uint>(items, 0, 100)),
           rig.buffer(ramp<cl_uint>(4 * items, 0, 10000))});
  rig.expect_equal(rig.read(out), ramp<cl_uint>(items, 30000, 40101), "the sum of three tables");
}

void pass_twice(Rig& rig) {
  const auto out = rig.output<cl_uint>(1);
  const auto both = rig.output<cl_uint>(1);
  rig.run(rig.kernel(), solo(), {out, both, both});
  rig.expect_all(rig.read(out), 2, "what was last stored, read through the other pointer");
  rig.expect_all(rig.read(both), 2, "the buffer");
}

void share(Rig& rig, const Kernel& kernel, cl_uint count, cl_uint own_count = 0) {
  const auto out = rig.output<cl_uint>(count);
  rig.run(kernel, solo(), {out, Local{count}, Local{count * sizeof(cl_uint)}, count, own_count});
  rig.expect_equal(rig.read(out), ramp<cl_uint>(count, 6000, 2),
                   own_count > 0 ? "the sum of local arguments and the kernel's own local array"
                                 : "the sum of two local arguments");
}

void resize_local(Rig& rig) {
  const auto kernel = rig.kernel();
  for (const cl_uint count : {4U, 160U, 8U}) share(rig, kernel, count);
}

void align_local(Rig& rig) {
  const auto out = rig.output<cl_uint>(2);
  rig.run(rig.kernel(), solo(), {out, Local{1}, Local{16}, Local{3}, Local{64}, cl_uint{63}});
  rig.expect_all(rig.read(out), 0, [](std::size_t i) {
    return text::format("how far a local {}* is from its alignment", i == 0 ? "uint4" : "uint16");
  });
}

void count_local(Rig& rig) {
  const auto kernel = rig.kernel();
  rig.set_arguments(kernel, {rig.output<cl_uint>(1), Local{100}, Local{400}});
  const auto used = rig.query<cl_ulong>(cl::GetKernelWorkGroupInfo, kernel, rig.device(),
                                        NAMED(CL_KERNEL_LOCAL_MEM_SIZE));
  rig.expect_at_least(used, 500, "CL_KERNEL_LOCAL_MEM_SIZE with local arguments of 500 bytes");
}

void pass_empty_local(Rig& rig) {
  const auto kernel = rig.kernel();
  const auto out = rig.output<cl_uint>(1);
  rig.set_arguments(kernel, {out, Local{4}, cl_uint{77}});
  rig.expect_success(rig.try_call(cl::SetKernelArg, kernel, 1, 0, nullptr),
                     "a local argument of no bytes");
  rig.run(kernel, solo());
  rig.expect_all(rig.read(out), 77, "the argument behind it");
}

void add_local(Catalog& catalog) {
  catalog.add({.id = "args.local",
               .summary = "local arguments do not overlap each other",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Declare local arrays in the kernel.",
               .kernel = shared_kernel("share")},
              [](Rig& rig) { share(rig, rig.kernel(), 20); });
  catalog.add(
      {.id = "args.local.beside-array",
       .summary = "local arguments do not overlap a local array that the kernel declares",
       .spec = spec::api("clSetKernelArg"),
       .advice = "Do not mix them: take all local memory as arguments, or declare all of it.",
       .after = {"args.local"},
       .kernel = shared_kernel("share")},
      [](Rig& rig) { share(rig, rig.kernel(), 20, 4); });
  catalog.add({.id = "args.local.resized",
               .summary = "a local argument can grow and shrink between launches",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Use one kernel object for each size.",
               .after = {"args.local"},
               .kernel = shared_kernel("share")},
              resize_local);
  catalog.add({.id = "args.local-alignment",
               .summary = "a local argument is aligned for its type, behind one of an odd size",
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
  catalog.add({.id = "args.constant",
               .summary = "several constant arguments can each be indexed at run time",
               .spec = spec::c("constant-or-constant"),
               .advice = "Declare the tables global const.",
               .kernel = shared_kernel("look_up")},
              look_up);
  const auto add_null = [&](const char* id, const char* summary, Null spelling) {
    catalog.add({.id = id,
                 .summary = summary,
                 .spec = spec::api("clSetKernelArg"),
                 .advice = "Pass a small dummy buffer, and a flag that says not to use it.",
                 .after = {"args.constant"},
                 .kernel = shared_kernel("optional")},
                [spelling](Rig& rig) { pass_null(rig, spelling); });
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
