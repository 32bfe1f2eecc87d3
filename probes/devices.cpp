// One context with two devices: this one and another of its platform, or two parts of this one.
#include <algorithm>

#include "battery.hpp"
#include "opencl/enumeration.hpp"
#include "steps.hpp"

namespace clprobe::probes {
namespace {

using steps::word_bytes;
using steps::words;
using Ids = Host<cl_device_id>;

Ids halves_of_the_device(Fixture& test) {
  const auto half = test.claims().number("CL_DEVICE_MAX_COMPUTE_UNITS") / 2;
  if (half == 0) Fixture::skip("the device has only one compute unit");
  // Three units give three parts.
  const auto parts = test.list<cl_device_id>({nullptr, nullptr, nullptr});
  const auto how =
      test.list<cl_device_partition_property>({NAMED(CL_DEVICE_PARTITION_EQUALLY), half, 0});
  const auto status = test.try_call(cl::CreateSubDevices, test.device(), how, 3, parts, nullptr);
  if (status.code() == CL_DEVICE_PARTITION_FAILED) Fixture::skip("the device cannot be split now");
  test.expect_success(status, "splitting the device");
  return parts.slice(0, 2);
}

// Only a twin, so that no other model is used unasked, or gets this one blamed.
Ids device_and_twin(Fixture& test) {
  const auto all = all_devices(test, {test.platform()});
  const auto type_of = [&](const auto& device) {
    return test.query<cl_device_type>(cl::GetDeviceInfo, device, NAMED(CL_DEVICE_TYPE))[0] &
           ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
  };
  const auto name_of = [&](const auto& device) {
    return std::string(test.query_text(cl::GetDeviceInfo, device, NAMED(CL_DEVICE_NAME)).view());
  };
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto other = all.element(i);
    if (all[i] != test.device().get() && type_of(other) == type_of(test.device()) &&
        name_of(other) == name_of(test.device()) &&
        test.query<cl_bool>(cl::GetDeviceInfo, other, NAMED(CL_DEVICE_AVAILABLE))[0] != CL_FALSE)
      return test.list<cl_device_id>({test.device(), other});
  }
  Fixture::skip("the platform has no other device of this model");
}

class Pair {
 public:
  Pair(Fixture& test, Ids both) : ids(std::move(both)), test_(test) {
    const auto [made, status] =
        test.try_create(cl::CreateContext, nullptr, 2, ids, nullptr, nullptr);
    if (!status.ok()) Fixture::skip("the two devices cannot share a context");
    context = made;
    for (const std::size_t i : {0, 1})
      queues.at(i) = test.create(cl::CreateCommandQueue, context, ids.element(i), 0);
  }

  Program unbuilt() const {
    return test_.create(cl::CreateProgramWithSource, context, 1,
                        test_.list<const char*>({test_.string(test_.source(), "source")}), nullptr);
  }
  Kernel kernel_from(const Program& program, const Ids& targets) const {
    test_.call(cl::BuildProgram, program, targets.size(), targets, "", nullptr, nullptr);
    return test_.kernel(program, "scale");
  }
  Kernel kernel() const { return kernel_from(unbuilt(), ids); }
  Memory buffer(const std::vector<cl_uint>& values = ramp<cl_uint>(words)) const {
    const auto contents = test_.host(values);
    return test_.create(cl::CreateBuffer, context, NAMED(CL_MEM_COPY_HOST_PTR),
                        contents.size_in_bytes(), contents);
  }
  Event launch(std::size_t on, const Kernel& kernel, const Memory& data,
               const std::vector<Operand>& after = {}) const {
    steps::bind_scale(test_, kernel, data, data);
    auto launched = steps::enqueue_scale(test_, queues.at(on), kernel, after);
    test_.call(cl::Flush, queues.at(on));
    return launched;
  }
  void finish() const {
    for (const auto& queue : queues) test_.call(cl::Finish, queue);
  }
  void expect(std::size_t on, const Memory& data, std::size_t launches, const char* what) const {
    finish();
    test_.expect_equal(steps::read_words(test_, queues.at(on), data, words),
                       steps::scaled(launches), what);
  }

  Ids ids;
  Context context;
  std::array<Queue, 2> queues;

 private:
  Fixture& test_;
};

void run_on_each(Fixture& /*test*/, const Pair& pair) {
  const auto kernel = pair.kernel();
  for (const std::size_t on : {0, 1}) {
    const auto data = pair.buffer();
    pair.launch(on, kernel, data);
    pair.expect(on, data, 1, "one device's result");
  }
}

void name_devices(Fixture& test, const Pair& pair) {
  test.expect_all(
      test.query<cl_uint>(cl::GetContextInfo, pair.context, NAMED(CL_CONTEXT_NUM_DEVICES)), 2,
      "CL_CONTEXT_NUM_DEVICES");
  const auto owner =
      test.query<cl_device_id>(cl::GetCommandQueueInfo, pair.queues[1], NAMED(CL_QUEUE_DEVICE));
  test.expect_same(owner.element(), pair.ids.element(1), "CL_QUEUE_DEVICE");
}

void take_turns(Fixture& /*test*/, const Pair& pair) {
  constexpr std::size_t turns = 6;
  const auto kernel = pair.kernel();
  const auto data = pair.buffer();
  auto last = pair.launch(0, kernel, data);
  for (std::size_t turn = 1; turn < turns; ++turn)
    last = pair.launch(turn % 2, kernel, data, {last});
  pair.expect(0, data, turns, "a buffer that the devices change in turn");
}

void migrate(Fixture& test, const Pair& pair) {
  const auto kernel = pair.kernel();
  const auto data = pair.buffer();
  const auto move = [&](std::size_t to, Named flags, const Event& after) {
    auto moved = test.handle<cl_event>();
    test.call(cl::EnqueueMigrateMemObjects, pair.queues.at(to), 1, data, flags, 1, after, moved);
    test.call(cl::Flush, pair.queues.at(to));
    return moved;
  };
  const auto there = move(1, NAMED(0), pair.launch(0, kernel, data));
  const auto home =
      move(1, NAMED(CL_MIGRATE_MEM_OBJECT_HOST), pair.launch(1, kernel, data, {there}));
  pair.launch(0, kernel, data, {home});
  pair.expect(1, data, 3, "a buffer that was migrated between launches");
}

void share_out(Fixture& test, const Pair& pair) {
  // A multiple of what any device asks for.
  const auto origin = std::max<std::size_t>(steps::least_origin(test), 4096);
  auto values = tabulate<cl_uint>(2 * origin / sizeof(cl_uint), [](std::size_t i) { return i; });
  const auto whole = pair.buffer(values);
  const auto kernel = pair.kernel();
  for (const std::size_t on : {0, 1})
    pair.launch(on, kernel, steps::sub_buffer(test, whole, on * origin, word_bytes));
  pair.finish();
  const auto both = steps::read_words(test, pair.queues[0], whole, values.size());
  for (const std::size_t first : {std::size_t{0}, values.size() / 2}) {
    test.expect_equal(
        both.slice(first, words + 1),
        tabulate<cl_uint>(words + 1,
                          [&](auto i) { return i < words ? 3 * (first + i) + 1 : first + i; }),
        "the parent, after a launch on each sub-buffer");
  }
}

void map_and_copy(Fixture& test, const Pair& pair) {
  const auto data = pair.buffer();
  const auto copy = pair.buffer(std::vector<cl_uint>(words));
  const auto launched = pair.launch(0, pair.kernel(), data);
  const auto copied = test.handle<cl_event>();
  test.call(cl::EnqueueCopyBuffer, pair.queues[1], data, copy, 0, 0, word_bytes, 1, launched,
            copied);
  test.call(cl::Flush, pair.queues[1]);
  const auto mapped =
      test.obtain<cl_uint>(words, cl::EnqueueMapBuffer, pair.queues[0], copy, steps::blocking,
                           NAMED(CL_MAP_READ), 0, word_bytes, 1, copied, nullptr);
  test.expect_equal(mapped, steps::scaled(), "what one device has copied and the other mapped");
  test.call(cl::EnqueueUnmapMemObject, pair.queues[0], copy, mapped, 0, nullptr, nullptr);
  pair.finish();
}

void build_for_the_second(Fixture& /*test*/, const Pair& pair) {
  const auto data = pair.buffer();
  pair.launch(1, pair.kernel_from(pair.unbuilt(), pair.ids.slice(1, 1)), data);
  pair.expect(1, data, 1, "the result of a program that is built for the second device alone");
}

struct Use {
  const char* name;
  const char* function;
  const char* summary;
  void (*body)(Fixture&, const Pair&);
  int minor_version = 1;
};

constexpr std::array uses{
    Use{"launch", "clCreateContext", "run a kernel of one program", run_on_each},
    Use{"info", "clGetContextInfo", "are named by their context and their queues", name_devices},
    Use{"events", "shared-opencl-objects", "change a buffer in turn, by events", take_turns},
    Use{"migrate", "clEnqueueMigrateMemObjects", "migrate a buffer", migrate, 2},
    Use{"sub-buffers", "clCreateSubBuffer", "work on a sub-buffer each", share_out},
    Use{"map", "shared-opencl-objects", "copy and map each other's results", map_and_copy},
    Use{"build-one", "clBuildProgram", "can have a program that is built for only one",
        build_for_the_second},
};

}  // namespace

void add_devices(Catalog& catalog) {
  for (const bool is_split : {false, true}) {
    const std::string family = is_split ? "devices.parts." : "devices.pair.";
    for (const auto& use : uses) {
      ProbeInfo info{.id = family + use.name,
                     .summary = text::format("two {} in one context {}",
                                             is_split ? "sub-devices" : "devices", use.summary),
                     .spec = spec::api(use.function),
                     .advice = "Give each device a context of its own, and copy through the host.",
                     .needs = {needs::opencl(1, is_split ? 2 : use.minor_version)},
                     .kernel = steps::scale_spec(),
                     .family = family + use.name};
      if (is_split) {
        info.needs.push_back(
            needs::property("CL_DEVICE_PARTITION_PROPERTIES", "CL_DEVICE_PARTITION_EQUALLY"));
      }
      if (&use != uses.data()) info.after = {family + uses.front().name};
      catalog.add(std::move(info), [=](Fixture& test) {
        use.body(test, {test, is_split ? halves_of_the_device(test) : device_and_twin(test)});
      });
    }
  }
}

}  // namespace clprobe::probes
