#include "steps.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "kernels/smoke.hpp"

namespace clprobe::probes::steps {
namespace {

constexpr cl_uint factor = 3;

std::mutex records_mutex;

void CL_CALLBACK record_status(cl_event /*event*/, cl_int status, void* record) {
  record_call(record, 0, status);
}

template <class Object, int Digit>
void CL_CALLBACK record_digit(Object /*object*/, void* record) {
  record_call(record, 10, Digit);
}

}  // namespace

Queue new_queue(Fixture& test, Named properties) {
  return test.create(cl::CreateCommandQueue, test.context(), test.device(), properties);
}

Memory new_buffer(Fixture& test, Named flags, std::size_t bytes) {
  return test.create(cl::CreateBuffer, test.context(), flags, bytes, nullptr);
}

std::size_t least_origin(const Fixture& test) {
  return std::max<std::size_t>(test.claims().number("CL_DEVICE_MEM_BASE_ADDR_ALIGN") / 8,
                               sizeof(cl_uint));
}

Host<cl_buffer_region> region_of(Fixture& test, std::size_t origin, std::size_t bytes) {
  return test.record<cl_buffer_region>(
      {MEMBER(cl_buffer_region, origin, origin), MEMBER(cl_buffer_region, size, bytes)});
}

Memory sub_buffer(Fixture& test, const Memory& parent, std::size_t origin, std::size_t bytes) {
  return test.create(cl::CreateSubBuffer, parent, 0, NAMED(CL_BUFFER_CREATE_TYPE_REGION),
                     region_of(test, origin, bytes));
}

Host<cl_image_format> image_format(Fixture& test, Named order, Named type) {
  return test.record<cl_image_format>({MEMBER(cl_image_format, image_channel_order, order),
                                       MEMBER(cl_image_format, image_channel_data_type, type)});
}

Host<cl_uint> read_words(Fixture& test, const Queue& queue, const Memory& from, std::size_t count) {
  const auto to = test.poisoned<cl_uint>(count);
  test.call(cl::EnqueueReadBuffer, queue, from, blocking, 0, to.size_in_bytes(), to, 0, nullptr,
            nullptr);
  return to;
}

KernelSpec scale_spec() { return {kernels::smoke::basics, "scale"}; }

Kernel scale_kernel(Fixture& test, const Memory& in, const Memory& out) {
  const auto kernel = test.kernel();
  bind_scale(test, kernel, in, out);
  return kernel;
}

void bind_scale(Fixture& test, const Kernel& kernel, const Memory& in, const Memory& out) {
  test.set_arguments(kernel, {in, out, factor});
}

Event enqueue_scale(Fixture& test, const Queue& queue, const Kernel& kernel,
                    const std::vector<Operand>& wait_list) {
  using List = Parameter<const cl_event*>;
  const auto list = wait_list.empty() ? List(nullptr) : List(test.list<cl_event>(wait_list));
  const auto event = test.handle<cl_event>();
  test.call(cl::EnqueueNDRangeKernel, queue, kernel, 1, nullptr, test.sizes({words}), nullptr,
            wait_list.size(), list, event);
  return event;
}

std::vector<cl_uint> scaled(std::size_t times) {
  auto values = ramp<cl_uint>(words);
  for (auto& value : values) {
    for (std::size_t i = 0; i < times; ++i) value = value * factor + 1;
  }
  return values;
}

void check_scaling(Fixture& test, const Queue& queue, const Kernel& kernel) {
  const auto buffer = test.buffer(ramp<cl_uint>(words));
  bind_scale(test, kernel, buffer, buffer);
  enqueue_scale(test, queue, kernel);
  test.expect_equal(read_words(test, queue, buffer, words), scaled(), "the kernel's result");
}

void record_call(void* record, cl_int kept, cl_int added) {
  const std::lock_guard lock(records_mutex);
  auto* numbers = static_cast<cl_int*>(record);
  numbers[1] = numbers[1] * kept + added;
  ++numbers[0];
}

Host<cl_int> call_record(Fixture& test) { return test.host<cl_int>({0, 0}, "record"); }

Callback<void(CL_CALLBACK*)(cl_event, cl_int, void*)> event_recorder() {
  return {record_status, "record_status"};
}

Callback<void(CL_CALLBACK*)(cl_mem, void*)> buffer_recorder(int digit) {
  if (digit == 1) return {record_digit<cl_mem, 1>, "record_one"};
  return {record_digit<cl_mem, 2>, "record_two"};
}

Callback<void(CL_CALLBACK*)(cl_context, void*)> context_recorder() {
  return {record_digit<cl_context, 1>, "record_context"};
}

bool comes_true(const std::function<bool()>& done) {
  // Counted, not timed, so that a busy machine gets longer.
  for (int naps = 0; naps < 600; ++naps) {
    if (done()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return done();
}

void expect_calls(Fixture& test, const Host<cl_int>& record, cl_int calls,
                  const std::string& what) {
  comes_true([&] {
    const std::lock_guard lock(records_mutex);
    return record[0] >= calls;
  });
  test.note_helper("await_record", {record, calls});
  const std::lock_guard lock(records_mutex);
  test.expect_all(record.slice(0, 1), calls, "calls of " + what);
}

Host<std::size_t> triple(Fixture& test, const Triple& values) {
  return test.sizes({values.begin(), values.end()});
}

}  // namespace clprobe::probes::steps
