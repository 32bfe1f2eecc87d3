// Numbers and vectors as arguments, and how long a kernel keeps what it was given.
#include "args.hpp"

namespace clprobe::probes::args {
namespace {

void widen(Rig& rig) {
  const auto out = rig.output<cl_int>(6);
  rig.run(rig.kernel(), solo(),
          {out, cl_char{-5}, cl_uchar{250}, cl_short{-300}, cl_ushort{65000}, cl_int{-70000},
           cl_uchar{129}});
  rig.expect_equal(rig.read(out), {-5, 250, -300, 65000, -70000, 129}, [](std::size_t i) {
    constexpr const char* types[] = {"char", "uchar", "short", "ushort", "int", "uchar"};
    return text::format("a {} argument", types[i]);
  });
}

// As the kernel stores them. `four` is the sum of the four chars, in the kernel's type.
template <class T>
void take_vectors(Rig& rig, std::vector<T> values, T four) {
  constexpr std::size_t generous_elements = 64;
  if (rig.claims().number("CL_DEVICE_MAX_PARAMETER_SIZE") < generous_elements * sizeof(T)) {
    Rig::skip("the arguments are larger than CL_DEVICE_MAX_PARAMETER_SIZE");
  }
  const auto given = rig.host(values);
  const auto out = rig.output<T>(values.size() + 1);
  const cl_char pad = 1;
  rig.run(rig.kernel(), solo(),
          {out, pad, given.slice(0, 16), given.slice(16, 8), pad, given.slice(24, 4),
           given.slice(28, 2), pad, given.slice(30, 4), pad, given.slice(33, 1)});
  values.push_back(four);
  rig.expect_equal(rig.read(out), values, [](std::size_t i) -> std::string {
    for (const std::size_t width : {16U, 8U, 4U, 2U, 3U}) {
      if (i < width) return text::format("component {} of the argument of width {}", i, width);
      i -= width;
    }
    return i == 0 ? "the scalar argument" : "the sum of the chars between the vectors";
  });
}

constexpr std::size_t vector_components = 16 + 8 + 4 + 2 + 3 + 1;

template <class T>
void take_integers(Rig& rig) {
  take_vectors<T>(rig, scattered<T>(vector_components), 4);
}

template <class T>
void take_floats(Rig& rig) {
  take_vectors<T>(rig, ramp<T>(vector_components, -8.25, 1), 4);
}

void take_halves(Rig& rig) {
  const auto near_one = [](std::size_t i) { return 0x3C01 + i; };
  take_vectors(rig, tabulate<Half>(vector_components, near_one), Half{0x4400});
}

void skip_some(Rig& rig) {
  const auto out = rig.output<cl_uint>(2);
  const auto unused = rig.buffer<cl_uint>({0});
  rig.run(rig.kernel(), solo(),
          {rig.buffer<cl_uint>({0}), cl_uint{11}, rig.host(ramp<cl_float>(4)), out, Local{16},
           cl_uint{22}, unused});
  rig.expect_equal(rig.read(out), {11, 22}, "an argument behind unused ones");
}

void take_nothing(Rig& rig) {
  const auto kernel = rig.kernel();
  rig.expect_all(rig.query<cl_uint>(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_NUM_ARGS)), 0,
                 "CL_KERNEL_NUM_ARGS");
  rig.expect_success(rig.try_run(kernel, solo()), "launching a kernel without arguments");
}

// The kernel "add", set to store 100 + 20 in the first of its slots.
class Adder {
 public:
  enum Argument : std::uint8_t { slot = 1, first, second };

  Adder(Rig& rig, std::size_t slots)
      : kernel(rig.kernel()), rig_(rig), out_(rig.output<cl_uint>(slots)) {
    rig.set_arguments(kernel, {out_, cl_uint{0}, cl_uint{100}, cl_uint{20}});
  }

  void set(const Kernel& target, Argument index, cl_uint value) const {
    rig_.call(cl::SetKernelArg, target, static_cast<cl_uint>(index), sizeof value,
              rig_.host<cl_uint>({value}, "value"));
  }
  void start(const Kernel& target) const {
    const auto one = rig_.sizes({1});
    rig_.call(cl::EnqueueNDRangeKernel, rig_.queue(), target, 1, nullptr, one, one, 0, nullptr,
              nullptr);
  }
  void expect(const std::vector<cl_uint>& sums, const char* what) const {
    rig_.expect_equal(rig_.read(out_), sums, what);
  }
  const Memory& out() const { return out_; }

  Kernel kernel;

 private:
  Rig& rig_;
  Buffer<cl_uint> out_;
};

void copy_when_set(Rig& rig) {
  const Adder adder(rig, 1);
  const auto value = rig.host<cl_uint>({300}, "value");
  rig.call(cl::SetKernelArg, adder.kernel, 2, sizeof(cl_uint), value);
  rig.store<cl_uint>(value, {900});
  adder.start(adder.kernel);
  adder.expect({320}, "a sum whose term the host changed after clSetKernelArg");
}

void capture_when_enqueued(Rig& rig) {
  constexpr cl_uint launches = 6;
  const Adder adder(rig, launches);
  for (cl_uint i = 0; i < launches; ++i) {
    adder.set(adder.kernel, Adder::slot, i);
    adder.start(adder.kernel);
  }
  adder.expect(std::vector<cl_uint>(launches, 120), "the slot of a launch that was not waited for");
}

void keep_between_launches(Rig& rig) {
  const Adder adder(rig, 2);
  rig.run(adder.kernel, solo());
  adder.set(adder.kernel, Adder::second, 50);
  adder.set(adder.kernel, Adder::slot, 1);
  adder.start(adder.kernel);
  adder.expect({120, 150}, "the sum of a launch, with one term set only once");
}

void keep_apart(Rig& rig) {
  const Adder adder(rig, 2);
  const auto other = rig.kernel();
  rig.set_arguments(other, {adder.out(), cl_uint{1}, cl_uint{700}, cl_uint{7}});
  adder.start(adder.kernel);
  adder.start(other);
  adder.expect({120, 707}, "the sum of one of two kernel objects");
}

void clone_kernel(Rig& rig) {
  const Adder adder(rig, 2);
  const auto copy = rig.create(cl::CloneKernel, adder.kernel);
  adder.set(copy, Adder::slot, 1);
  adder.set(adder.kernel, Adder::first, 500);
  adder.start(adder.kernel);
  adder.start(copy);
  adder.expect({520, 120}, "the sum of the original, and of its clone");
}

void add_types(Catalog& catalog) {
  catalog.add({.id = "args.narrow",
               .summary = "chars and shorts arrive with their value and sign",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Pass them as int.",
               .kernel = shared_kernel("widen")},
              widen);
  const auto add = [&](const std::string& type, void (*body)(Rig&),
                       std::vector<Need> claimed = {}) {
    claimed.push_back(needs::opencl_c(1, 1));
    catalog.add({.id = "args.vector." + type,
                 .summary = "a " + type + " and its vectors of every width arrive by value",
                 .spec = spec::api("clSetKernelArg"),
                 .advice = "Pass the components one by one, or in a buffer.",
                 .needs = std::move(claimed),
                 .after = {"args.narrow"},
                 .kernel = shared_kernel("take_" + type)},
                body);
  };
  add("int", take_integers<cl_int>);
  add("char", take_integers<cl_char>);
  add("short", take_integers<cl_short>);
  add("long", take_integers<cl_long>, {needs::int64()});
  add("float", take_floats<cl_float>);
  add("double", take_floats<cl_double>, {needs::fp64()});
  add("half", take_halves, {needs::fp16()});
  catalog.add({.id = "args.unused",
               .summary = "arguments that the kernel never uses do not displace the others",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Remove the unused arguments.",
               .kernel = shared_kernel("skip_some")},
              skip_some);
  catalog.add({.id = "args.none",
               .summary = "a kernel without arguments can be launched",
               .spec = spec::api("clEnqueueNDRangeKernel"),
               .advice = "Give the kernel an argument.",
               .kernel = shared_kernel("take_nothing")},
              take_nothing);
}

void add_lifetimes(Catalog& catalog) {
  const auto add = [&](ProbeInfo info, void (*body)(Rig&)) {
    if (info.spec.empty()) info.spec = spec::api("clSetKernelArg");
    info.kernel = shared_kernel("add");
    catalog.add(std::move(info), body);
  };
  add({.id = "args.copied",
       .summary = "clSetKernelArg copies the value, so the host may reuse its variable",
       .advice = "Leave the variable alone until the kernel has finished."},
      copy_when_set);
  add({.id = "args.kept",
       .summary = "an argument holds for later launches, until it is set again",
       .advice = "Set every argument before every launch."},
      keep_between_launches);
  add({.id = "args.captured",
       .summary = "a launch keeps the arguments that it was enqueued with",
       .advice = "Wait for a launch before changing its kernel's arguments.",
       .after = {"args.kept"}},
      capture_when_enqueued);
  add({.id = "args.per-kernel-object",
       .summary = "two kernel objects of one function each have their own arguments",
       .advice = "Set every argument just before its launch."},
      keep_apart);
  add({.id = "args.cloned",
       .summary = "a cloned kernel starts with the original's arguments, and then goes its own way",
       .spec = spec::api("clCloneKernel"),
       .advice = "Create a second kernel with clCreateKernel, and set its arguments.",
       .needs = {needs::opencl(2, 1)},
       .after = {"args.per-kernel-object"}},
      clone_kernel);
}

}  // namespace

void add_values(Catalog& catalog) {
  add_types(catalog);
  add_lifetimes(catalog);
}

}  // namespace clprobe::probes::args
