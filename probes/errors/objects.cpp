// Mistakes with events, queues, contexts and queries.
#include "errors.hpp"

namespace clprobe::probes::errors {
namespace {

constexpr cl_uint unknown_name = 0x0FFF;  // below the first name of any query

Status try_write(Fixture& test, const Queue& queue, cl_uint waits,
                 const Parameter<const cl_event*>& wait_list,
                 const Parameter<cl_event*>& event = nullptr) {
  return test.try_call(cl::EnqueueWriteBuffer, queue, test.output<cl_uint>(1), steps::blocking, 0,
                       4, test.host<cl_uint>({1}), waits, wait_list, event);
}

Event finished_write(Fixture& test, const Queue& queue) {
  const auto event = test.handle<cl_event>();
  try_write(test, queue, 0, nullptr, event);
  test.call(cl::Finish, queue);
  return event;
}

Event set_user_event(Fixture& test, const Context& context) {
  const auto event = test.create(cl::CreateUserEvent, context);
  test.call(cl::SetUserEventStatus, event, NAMED(CL_COMPLETE));
  return event;
}

Status try_missing_list(Fixture& test, bool wrong) {
  return try_write(test, test.queue(), wrong ? 1 : 0, nullptr);
}

Status try_null_event(Fixture& test, bool wrong) {
  return try_write(test, test.queue(), 1,
                   wrong ? test.handle<cl_event>() : finished_write(test, test.queue()));
}

Status try_foreign_event(Fixture& test, bool wrong) {
  return try_write(test, test.queue(), 1, set_user_event(test, foreign_if(test, wrong)));
}

Status try_setting_twice(Fixture& test, bool wrong) {
  const auto event = wrong ? set_user_event(test, test.context())
                           : test.create(cl::CreateUserEvent, test.context());
  return test.try_call(cl::SetUserEventStatus, event, NAMED(CL_COMPLETE));
}

Status try_status(Fixture& test, bool wrong) {
  return test.try_call(cl::SetUserEventStatus, test.create(cl::CreateUserEvent, test.context()),
                       wrong ? NAMED(CL_RUNNING) : NAMED(CL_COMPLETE));
}

Status try_profiling(Fixture& test, bool wrong) {
  const auto queue = steps::new_queue(test, wrong ? NAMED(0) : NAMED(CL_QUEUE_PROFILING_ENABLE));
  return test.try_call(cl::GetEventProfilingInfo, finished_write(test, queue),
                       NAMED(CL_PROFILING_COMMAND_END), sizeof(cl_ulong),
                       test.single<cl_ulong>("time"), nullptr);
}

Status try_queue_property(Fixture& test, bool wrong) {
  return test
      .try_create(cl::CreateCommandQueue, test.context(), test.device(),
                  wrong ? NAMED(1 << 20) : NAMED(0))
      .status;
}

Status try_context_property(Fixture& test, bool wrong) {
  // A context can take seconds, and the test's own was made by this call without the mistake.
  if (!wrong) return try_queue_property(test, false);
  const auto properties = test.list<cl_context_properties>(
      {NAMED(CL_CONTEXT_PLATFORM), test.platform(), unknown_name, 1, 0});
  return test.try_create(cl::CreateContext, properties, 1, test.device(), nullptr, nullptr).status;
}

Status try_buffer_query(Fixture& test, cl_uint name, std::size_t room) {
  return test.try_call(cl::GetMemObjectInfo, test.output<cl_uint>(1), name, room,
                       test.single<std::size_t>("answer"), nullptr);
}

Status try_short_text(Fixture& test, bool wrong) {
  constexpr std::size_t ample = 1024;
  return test.try_call(cl::GetPlatformInfo, test.platform(), NAMED(CL_PLATFORM_PROFILE),
                       wrong ? 4 : ample, test.poisoned<cl_uchar>(ample, "answer"), nullptr);
}

}  // namespace

void add_object_mistakes(Catalog& catalog) {
  const std::vector since_1_1{needs::opencl(1, 1)};
  const text::Strings user_events{"events.user.status"};
  // clang-format off
  add_mistakes(catalog, {
      {"event.missing-list", "clEnqueueWriteBuffer", "a count of events without a list",
       {CL_INVALID_EVENT_WAIT_LIST}, try_missing_list},
      {"event.null", "clEnqueueWriteBuffer", "a null event in its wait list",
       {CL_INVALID_EVENT_WAIT_LIST}, try_null_event},
      {"event.set-twice", "clSetUserEventStatus", "an event that was set already",
       {CL_INVALID_OPERATION}, try_setting_twice, since_1_1, user_events},
      {"event.status", "clSetUserEventStatus", "the status CL_RUNNING", {CL_INVALID_VALUE},
       try_status, since_1_1, user_events},
      {"event.not-profiled", "clGetEventProfilingInfo", "an event of a queue without profiling",
       {CL_PROFILING_INFO_NOT_AVAILABLE}, try_profiling},
      {"context.event", "clEnqueueWriteBuffer", "an event of another context", {CL_INVALID_CONTEXT},
       try_foreign_event, since_1_1, user_events},
      {"create.queue-property", "clCreateCommandQueue", "an unknown property",
       {CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES}, try_queue_property},
      {"create.context-property", "clCreateContext", "an unknown property", {CL_INVALID_PROPERTY},
       try_context_property, since_1_1},
      {"query.name", "clGetMemObjectInfo", "an unknown name", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         return try_buffer_query(test, wrong ? unknown_name : CL_MEM_SIZE, sizeof(std::size_t));
       }},
      {"query.short-number", "clGetMemObjectInfo", "2 bytes of room for a size_t", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         return try_buffer_query(test, CL_MEM_SIZE, wrong ? 2 : sizeof(std::size_t));
       }},
      {"query.short-text", "clGetPlatformInfo", "too little room for a text", {CL_INVALID_VALUE},
       try_short_text},
  });
  // clang-format on
}

}  // namespace clprobe::probes::errors
