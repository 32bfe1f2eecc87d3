// Numbers and vectors as arguments, and how long a kernel keeps what it was given.
#include "args.hpp"

namespace clprobe::probes::args {
namespace {

// As the kernel stores them. `four` is the sum of the four chars, in the kernel's type.
template <class T>
void take_vectors(Fixture& test, std::vector<T> values, T four) {
  constexpr std::size_t generous_elements = 64;
  if (test.claims().number("CL_DEVICE_MAX_PARAMETER_SIZE") < generous_elements * sizeof(T)) {
    Fixture::skip("the arguments are larger than CL_DEVICE_MAX_PARAMETER_SIZE");
  }
  const auto given = test.host(values);
  const auto out = test.output<T>(values.size() + 1);
  const cl_char pad = 1;
  test.run(test.kernel(), solo(),
           {out, pad, given.slice(0, 16), given.slice(16, 8), pad, given.slice(24, 4),
            given.slice(28, 2), pad, given.slice(30, 4), pad, given.slice(33, 1)});
  values.push_back(four);
  test.expect_equal(test.read(out), values, [](std::size_t i) -> std::string {
    for (const std::size_t width : {16U, 8U, 4U, 2U, 3U}) {
      if (i < width) return text::format("component {} of the argument of width {}", i, width);
      i -= width;
    }
    return i == 0 ? "the scalar argument" : "the sum of the chars between the vectors";
  });
}

constexpr std::size_t vector_components = 16 + 8 + 4 + 2 + 3 + 1;

template <class T>
void take_integers(Fixture& test) {
  take_vectors<T>(test, scattered<T>(vector_components), 4);
}

template <class T>
void take_floats(Fixture& test) {
  take_vectors<T>(test, ramp<T>(vector_components, -8.25, 1), 4);
}

void take_halves(Fixture& test) {
  const auto near_one = [](std::size_t i) { return 0x3C01 + i; };
  take_vectors(test, tabulate<Half>(vector_components, near_one), Half{0x4400});
}

void skip_some(Fixture& test) {
  const auto out = test.output<cl_uint>(2);
  const auto unused = test.buffer<cl_uint>({0});
  test.run(test.kernel(), solo(),
           {test.buffer<cl_uint>({0}), cl_uint{11}, test.host(ramp<cl_float>(4)), out, Local{16},
            cl_uint{22}, unused});
  test.expect_equal(test.read(out), {11, 22}, "an argument behind unused ones");
}

void take_nothing(Fixture& test) {
  const auto kernel = test.kernel();
  test.expect_all(test.query<cl_uint>(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_NUM_ARGS)), 0,
                  "CL_KERNEL_NUM_ARGS");
  test.expect_success(test.try_run(kernel, solo()), "launching a kernel without arguments");
}

// The kernel "add", set to store 100 + 20 in the first of its slots.
class Adder {
 public:
  enum Argument : std::uint8_t { slot = 1, first, second };

  Adder(Fixture& test, std::size_t slots)
      : kernel(test.kernel()), test_(test), out_(test.output<cl_uint>(slots)) {
    test.set_arguments(kernel, {out_, cl_uint{0}, cl_uint{100}, cl_uint{20}});
  }

  void set(const Kernel& target, Argument index, cl_uint value) const {
    test_.call(cl::SetKernelArg, target, static_cast<cl_uint>(index), sizeof value,
               test_.host<cl_uint>({value}, "value"));
  }
  void start(const Kernel& target) const {
    const auto one = test_.sizes({1});
    test_.call(cl::EnqueueNDRangeKernel, test_.queue(), target, 1, nullptr, one, one, 0, nullptr,
               nullptr);
  }
  void expect(const std::vector<cl_uint>& sums, const char* what) const {
    test_.expect_equal(test_.read(out_), sums, what);
  }
  const Memory& out() const { return out_; }

  Kernel kernel;

 private:
  Fixture& test_;
  Buffer<cl_uint> out_;
};

void copy_when_set(Fixture& test) {
  const Adder adder(test, 1);
  const auto value = test.host<cl_uint>({300}, "value");
  test.call(cl::SetKernelArg, adder.kernel, 2, sizeof(cl_uint), value);
  test.store<cl_uint>(value, {900});
  adder.start(adder.kernel);
  adder.expect({320}, "a sum whose term the host changed after clSetKernelArg");
}

void capture_when_enqueued(Fixture& test) {
  constexpr cl_uint launches = 6;
  const Adder adder(test, launches);
  for (cl_uint i = 0; i < launches; ++i) {
    adder.set(adder.kernel, Adder::slot, i);
    adder.start(adder.kernel);
  }
  adder.expect(std::vector<cl_uint>(launches, 120), "the slot of a launch that was not waited for");
}

void keep_between_launches(Fixture& test) {
  const Adder adder(test, 2);
  test.run(adder.kernel, solo());
  adder.set(adder.kernel, Adder::second, 50);
  adder.set(adder.kernel, Adder::slot, 1);
  adder.start(adder.kernel);
  adder.expect({120, 150}, "the sum of a launch, with one term set only once");
}

void keep_apart(Fixture& test) {
  const Adder adder(test, 2);
  const auto other = test.kernel();
  test.set_arguments(other, {adder.out(), cl_uint{1}, cl_uint{700}, cl_uint{7}});
  adder.start(adder.kernel);
  adder.start(other);
  adder.expect({120, 707}, "the sum of one of two kernel objects");
}

void clone_kernel(Fixture& test) {
  const Adder adder(test, 2);
  const auto copy = test.create(cl::CloneKernel, adder.kernel);
  adder.set(copy, Adder::slot, 1);
  adder.set(adder.kernel, Adder::first, 500);
  adder.start(adder.kernel);
  adder.start(copy);
  adder.expect({520, 120}, "the sum of the original, and of its clone");
}

void add_types(Catalog& catalog) {
  const auto add = [&](const std::string& type, void (*body)(Fixture&),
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
  const auto add = [&](ProbeInfo info, void (*body)(Fixture&)) {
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
