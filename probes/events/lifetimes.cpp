// Objects that are released while in use, and calls from inside callbacks. Only events may be
// released while a command waits for a user event.
#include <algorithm>

#include "events.hpp"

namespace clprobe::probes::events {
namespace {

using steps::words;

// Everything of a launch is released, in every order, while it may still run.
void release_in_any_order(Fixture& test) {
  constexpr std::size_t launches = 8;
  constexpr std::array names{"the event", "the kernel", "the input", "the queue"};
  std::array order{0, 1, 2, 3};
  const auto program = test.program();
  do {
    text::Strings label;
    for (const auto which : order) label.emplace_back(names.at(which));
    test.in_case("releasing " + text::listed(label), [&] {
      const auto queue = steps::new_queue(test);
      const auto kernel = test.kernel(program, "scale");
      const auto in = test.buffer(ramp<cl_uint>(words));
      const auto out = test.output<cl_uint>(words);
      const auto gate = new_gate(test);
      steps::bind_scale(test, kernel, in, in);
      auto first = steps::enqueue_scale(test, queue, kernel, {gate});
      for (std::size_t i = 2; i < launches; ++i) steps::enqueue_scale(test, queue, kernel);
      steps::bind_scale(test, kernel, in, out);
      const auto last = steps::enqueue_scale(test, queue, kernel);
      open_gate(test, gate);
      const std::array<Span, 4> objects{first, kernel, in, queue};
      for (const auto which : order) test.release(objects.at(which));
      test.call(cl::WaitForEvents, 1, last);
      test.expect_equal(test.read(out), steps::scaled(launches), "the result");
    });
  } while (std::next_permutation(order.begin(), order.end()));
}

// The objects that are left keep the context and the program alive.
void release_owners_first(Fixture& test) {
  const auto context = test.new_context();
  const auto queue = test.create(cl::CreateCommandQueue, context, test.device(), 0);
  const auto program =
      test.create(cl::CreateProgramWithSource, context, 1,
                  test.list<const char*>({test.string(test.source(), "source")}), nullptr);
  test.build(program);
  const auto kernel = test.kernel(program, "scale");
  const auto buffer = test.create(cl::CreateBuffer, context, NAMED(CL_MEM_COPY_HOST_PTR),
                                  steps::word_bytes, test.host(ramp<cl_uint>(words)));
  test.release(program);
  test.release(context);
  steps::bind_scale(test, kernel, buffer, buffer);
  const auto launched = steps::enqueue_scale(test, queue, kernel);
  const auto result = steps::read_words(test, queue, buffer, words);
  // A status that is merely late is the matter of events.status.finish.
  test.call(cl::WaitForEvents, 1, launched);
  for (const Span& object : std::array<Span, 3>{queue, kernel, buffer}) test.release(object);
  test.expect_equal(result, steps::scaled(), "the result in a released context");
  expect_complete(test, launched, "an event that has outlived all else");
}

// What the callback acts on. Its record is its argument.
struct {
  decltype(&clReleaseEvent) release_event;
  decltype(&clReleaseMemObject) release_buffer;
  decltype(&clSetUserEventStatus) set_status;
  decltype(&clEnqueueCopyBuffer) copy;
  decltype(&clFlush) flush;
  std::array<void*, 3> objects;
} errand;

template <class T>
T object(std::size_t index) {
  return static_cast<T>(errand.objects.at(index));
}

void CL_CALLBACK release_own_event(cl_event event, cl_int /*status*/, void* record) {
  steps::record_call(record, 0, errand.release_event(event));
}

void CL_CALLBACK release_given_buffer(cl_event /*event*/, cl_int /*status*/, void* record) {
  steps::record_call(record, 0, errand.release_buffer(object<cl_mem>(0)));
}

void CL_CALLBACK open_given_gate(cl_event /*event*/, cl_int /*status*/, void* record) {
  auto* gate = object<cl_event>(0);
  const auto status = errand.set_status(gate, CL_COMPLETE);
  steps::record_call(record, 0, status != CL_SUCCESS ? status : errand.release_event(gate));
}

void CL_CALLBACK copy_given_buffer(cl_event /*event*/, cl_int /*status*/, void* record) {
  auto* queue = object<cl_command_queue>(0);
  const auto status = errand.copy(queue, object<cl_mem>(1), object<cl_mem>(2), 0, 0,
                                  steps::word_bytes, 0, nullptr, nullptr);
  steps::record_call(record, 0, status != CL_SUCCESS ? status : errand.flush(queue));
}

using EventCallback = Callback<void(CL_CALLBACK*)(cl_event, cl_int, void*)>;

Host<cl_int> send_errand(Fixture& test, const Event& event, EventCallback callback,
                         std::vector<Operand> objects = {}) {
  objects.resize(3, nullptr);
  errand = {test.untraced(cl::ReleaseEvent),
            test.untraced(cl::ReleaseMemObject),
            test.untraced(cl::SetUserEventStatus),
            test.untraced(cl::EnqueueCopyBuffer),
            test.untraced(cl::Flush),
            {objects[0].as<void*>(), objects[1].as<void*>(), objects[2].as<void*>()}};
  if (objects[0].as<void*>() != nullptr) test.note_helper("give_objects", objects);
  auto record = steps::call_record(test);
  test.call(cl::SetEventCallback, event, NAMED(CL_COMPLETE), callback, record);
  return record;
}

void expect_done(Fixture& test, const Host<cl_int>& record) {
  steps::expect_calls(test, record, 1, "the callback");
  test.expect_all(record.slice(1, 1), CL_SUCCESS, "what the call inside the callback returns");
}

// From now on the callback holds the only reference.
template <class T>
void give_away(Fixture& test, cl::Function<cl_int(T)> retain, const Handle<T>& object) {
  test.call(retain, object);
  test.release(object);
}

void release_event_inside(Fixture& test) {
  Bench bench(test);
  const auto gate = new_gate(test);
  const auto launched = bench.launch({gate});
  const auto record = send_errand(test, launched, {release_own_event, "release_own_event"});
  give_away(test, cl::RetainEvent, launched);
  open_gate(test, gate);
  bench.expect_launches(1);
  expect_done(test, record);
}

void release_gate_inside(Fixture& test) {
  const auto gate = new_gate(test);
  const auto record = send_errand(test, gate, {release_own_event, "release_own_event"});
  give_away(test, cl::RetainEvent, gate);
  open_gate(test, gate);
  expect_done(test, record);
}

void release_buffer_inside(Fixture& test) {
  const auto in = test.buffer(ramp<cl_uint>(words));
  const auto out = test.output<cl_uint>(words);
  const auto kernel = steps::scale_kernel(test, in, out);
  give_away<cl_mem>(test, cl::RetainMemObject, in);
  const auto gate = new_gate(test);
  const auto launched = steps::enqueue_scale(test, test.queue(), kernel, {gate});
  const auto record =
      send_errand(test, launched, {release_given_buffer, "release_given_buffer"}, {Memory(in)});
  open_gate(test, gate);
  test.expect_equal(test.read(out), steps::scaled(), "the kernel's result");
  expect_done(test, record);
}

void open_gate_inside(Fixture& test) {
  Bench bench(test);
  const std::array gates{new_gate(test), new_gate(test)};
  const auto first = bench.launch({gates[0]});
  bench.launch({gates[1]});
  give_away(test, cl::RetainEvent, gates[1]);
  const auto record = send_errand(test, first, {open_given_gate, "open_given_gate"}, {gates[1]});
  open_gate(test, gates[0]);
  bench.expect_launches(2);
  expect_done(test, record);
}

void enqueue_inside(Fixture& test) {
  Bench bench(test);
  const Memory copy = test.output<cl_uint>(words);
  const auto gate = new_gate(test);
  const auto record =
      send_errand(test, bench.launch({gate}), {copy_given_buffer, "copy_given_buffer"},
                  {bench.queue(), bench.buffer(), copy});
  open_gate(test, gate);
  bench.finish();
  expect_done(test, record);
  test.expect_equal(steps::read_words(test, bench.queue(), copy, words), steps::scaled(),
                    "what a callback has had copied");
}

}  // namespace

void add_lifetimes(Catalog& catalog) {
  add(catalog,
      {.id = "lifetime.any-order",
       .summary = "a launch's event, kernel, buffer and queue can be released in any order",
       .spec = spec::api("clReleaseKernel"),
       .advice = "Call clFinish before you release anything.",
       .needs = {needs::opencl(1, 1)},
       .after = {"events.user.followers", "events.user.arguments", "events.lifetime.queue",
                 "events.lifetime.event"}},
      release_in_any_order);
  add(catalog,
      {.id = "lifetime.context",
       .summary = "a context and a program live for as long as their objects do",
       .spec = spec::api("clReleaseContext"),
       .advice = "Hold on to the context until its other objects are released, though that should "
                 "not be needed."},
      release_owners_first);
  const auto row = [&](const std::string& name, const std::string& summary, void (*body)(Fixture&),
                       Severity severity = Severity::violation) {
    catalog.add({.id = "events.inside-callback." + name,
                 .summary = "a callback can " + summary,
                 .spec = spec::api("clSetEventCallback"),
                 .advice = "Move the work to a thread of your own, which the callback only wakes. "
                           "Enqueue what depends on it from that thread, and not beforehand.",
                 .severity = severity,
                 .needs = {needs::opencl(1, 1)},
                 .after = {"events.callback.complete", "events.callback.user"},
                 .kernel = steps::scale_spec(),
                 .isolation = Isolation::invalid_call},
                [=](Fixture& test) {
                  // The first launch may compile. A driver that calls back under a lock hangs.
                  steps::check_scaling(test, test.queue(), test.kernel());
                  test.within(3, [&] { body(test); });
                });
  };
  row("release-event", "release its command's event", release_event_inside);
  row("release-user-event", "release its user event", release_gate_inside);
  row("release-buffer", "release its kernel's buffer", release_buffer_inside);
  // Nothing says how soon a callback must come, so a driver may put it off until clFinish returns.
  row("set-user-event", "set and release the user event that the next kernel waits for",
      open_gate_inside, Severity::hazard);
  row("enqueue", "enqueue a command and flush its queue", enqueue_inside);
}

}  // namespace clprobe::probes::events
