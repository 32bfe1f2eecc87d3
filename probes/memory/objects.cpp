// How buffers are made, seen by kernels, described and destroyed.
#include <algorithm>

#include "memory.hpp"

namespace clprobe::probes::memory {
namespace {

using steps::scale_kernel;
using steps::scaled;
using steps::word_bytes;
using steps::words;

Memory buffer_over(Fixture& test, Named flags, const Host<cl_uint>& host) {
  return test.create(cl::CreateBuffer, test.context(), flags, host.size_in_bytes(), host);
}

void scale_words(Fixture& test, const Memory& in, const Memory& out) {
  steps::enqueue_scale(test, test.queue(), scale_kernel(test, in, out));
}

void expect_scaled(Fixture& test, const Memory& out) {
  test.expect_equal(steps::read_words(test, test.queue(), out, words), scaled(), "the result");
}

void expect_ramp_in(Fixture& test, const Memory& in) {
  const auto out = test.output<cl_uint>(words);
  scale_words(test, in, out);
  expect_scaled(test, out);
}

// Maps the words for the time of `body`.
void with_mapped(Fixture& test, const Memory& buffer, Named flags,
                 const std::function<void(const Host<cl_uint>&)>& body) {
  const auto mapped =
      test.obtain<cl_uint>(words, cl::EnqueueMapBuffer, test.queue(), buffer, steps::blocking,
                           flags, 0, word_bytes, 0, nullptr, nullptr);
  body(mapped);
  test.call(cl::EnqueueUnmapMemObject, test.queue(), buffer, mapped, 0, nullptr, nullptr);
}

void copy_at_creation(Fixture& test) {
  const auto host = test.host(ramp<cl_uint>(words));
  const auto in = buffer_over(test, NAMED(CL_MEM_COPY_HOST_PTR), host);
  test.store(host, std::vector<cl_uint>(words));
  expect_ramp_in(test, in);
}

void restrict_kernels(Fixture& test) {
  const auto out = steps::new_buffer(test, NAMED(CL_MEM_WRITE_ONLY), word_bytes);
  const auto in = steps::new_buffer(test, NAMED(CL_MEM_READ_ONLY), word_bytes);
  test.call(cl::EnqueueWriteBuffer, test.queue(), in, steps::blocking, 0, word_bytes,
            test.host(ramp<cl_uint>(words)), 0, nullptr, nullptr);
  scale_words(test, in, out);
  expect_scaled(test, out);
}

void restrict_host(Fixture& test) {
  const auto in = buffer_over(test, NAMED(CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR),
                              test.host(ramp<cl_uint>(words)));
  const auto out = steps::new_buffer(test, NAMED(CL_MEM_HOST_READ_ONLY), word_bytes);
  scale_words(test, in, out);
  expect_scaled(test, out);
}

void create_with_properties(Fixture& test) {
  expect_ramp_in(test, test.create(cl::CreateBufferWithProperties, test.context(),
                                   test.list<cl_mem_properties>({0}), NAMED(CL_MEM_COPY_HOST_PTR),
                                   word_bytes, test.host(ramp<cl_uint>(words))));
}

void round_trip_by_mapping(Fixture& test, const Memory& buffer) {
  with_mapped(test, buffer, NAMED(CL_MAP_WRITE),
              [&](const Host<cl_uint>& mapped) { test.store(mapped, ramp<cl_uint>(words)); });
  scale_words(test, buffer, buffer);
  with_mapped(test, buffer, NAMED(CL_MAP_READ), [&](const Host<cl_uint>& mapped) {
    test.expect_equal(mapped, scaled(), "the mapped result");
  });
}

void use_pinned_memory(Fixture& test) {
  round_trip_by_mapping(test, steps::new_buffer(test, NAMED(CL_MEM_ALLOC_HOST_PTR), word_bytes));
}

void use_host_memory(Fixture& test) {
  expect_ramp_in(test,
                 buffer_over(test, NAMED(CL_MEM_USE_HOST_PTR), test.host(ramp<cl_uint>(words))));
}

void map_host_memory(Fixture& test, std::size_t first) {
  const auto host = test.poisoned<cl_uint>(first + words + 4);
  const auto buffer = buffer_over(test, NAMED(CL_MEM_USE_HOST_PTR), host.slice(first, words));
  round_trip_by_mapping(test, buffer);
  with_mapped(test, buffer, NAMED(CL_MAP_READ), [&](const Host<cl_uint>& mapped) {
    test.expect_same(mapped, host.slice(first, words), "the mapped pointer and host_ptr");
  });
  test.expect_untouched(host.slice(first + words, 4), "the host's memory after the buffer");
}

void reuse_after_write(Fixture& test) {
  const auto in = test.output<cl_uint>(words);
  const auto host = test.host(ramp<cl_uint>(words));
  // The write has to queue behind this kernel.
  scale_words(test, in, in);
  test.call(cl::EnqueueWriteBuffer, test.queue(), in, steps::blocking, 0, word_bytes, host, 0,
            nullptr, nullptr);
  test.store(host, std::vector<cl_uint>(words));
  expect_ramp_in(test, in);
}

void transfer_megabytes(Fixture& test) {
  const auto count = std::min<std::size_t>(test.claims().number("CL_DEVICE_MAX_MEM_ALLOC_SIZE") / 8,
                                           (1U << 19U) + 3);
  const auto values = scattered<cl_uint>(count);
  const auto bytes = count * sizeof(cl_uint);
  const auto first = steps::new_buffer(test, NAMED(CL_MEM_READ_WRITE), bytes);
  const auto second = test.output<cl_uint>(count);
  test.call(cl::EnqueueWriteBuffer, test.queue(), first, steps::non_blocking, 0, bytes,
            test.host(values), 0, nullptr, nullptr);
  test.call(cl::EnqueueCopyBuffer, test.queue(), first, second, 0, 0, bytes, 0, nullptr, nullptr);
  test.expect_equal(test.read(second), values, "the word");
}

void migrate(Fixture& test) {
  const auto in = test.buffer(ramp<cl_uint>(words));
  for (const auto flags : {NAMED(0), NAMED(CL_MIGRATE_MEM_OBJECT_HOST)}) {
    test.call(cl::EnqueueMigrateMemObjects, test.queue(), 1, in, flags, 0, nullptr, nullptr);
    expect_ramp_in(test, in);
  }
}

// The least origin that is past a first stretch of words.
std::size_t second_origin(const Fixture& test) {
  return std::max(steps::least_origin(test), word_bytes);
}

void scale_between_siblings(Fixture& test) {
  const auto origin = second_origin(test);
  auto expected = ramp<cl_uint>(origin / sizeof(cl_uint) + words);
  const auto parent = test.buffer(expected);
  const auto low = steps::sub_buffer(test, parent, 0, word_bytes);
  const auto high = steps::sub_buffer(test, parent, origin, word_bytes);
  scale_words(test, low, high);
  std::copy_n(scaled().begin(), words, expected.end() - words);
  test.expect_equal(test.read(parent), expected, "the parent's word");
}

// Words that count from 0 at second_origin().
Host<cl_uint> words_around_origin(Fixture& test) {
  const auto before = static_cast<cl_uint>(second_origin(test) / sizeof(cl_uint));
  return test.host(ramp<cl_uint>(before + words, 0 - before));
}

void see_later_writes(Fixture& test) {
  const auto origin = second_origin(test);
  const auto parent = test.output<cl_uint>(origin / sizeof(cl_uint) + words);
  const auto part = steps::sub_buffer(test, parent, origin, word_bytes);
  scale_words(test, part, part);
  test.call(cl::EnqueueWriteBuffer, test.queue(), parent, steps::blocking, 0, origin + word_bytes,
            words_around_origin(test), 0, nullptr, nullptr);
  expect_ramp_in(test, part);
}

void outlive_parent(Fixture& test) {
  const auto parent = buffer_over(test, NAMED(CL_MEM_COPY_HOST_PTR), words_around_origin(test));
  const auto part = steps::sub_buffer(test, parent, second_origin(test), word_bytes);
  test.release(parent);
  expect_ramp_in(test, part);
}

template <class T>
Host<T> property_of(Fixture& test, const Memory& buffer, Named name) {
  return test.query<T>(cl::GetMemObjectInfo, buffer, name);
}

void expect_description(Fixture& test, const Memory& buffer, std::size_t offset,
                        const Operand& parent, const Operand& host) {
  test.expect_all(property_of<cl_mem_object_type>(test, buffer, NAMED(CL_MEM_TYPE)),
                  CL_MEM_OBJECT_BUFFER, "CL_MEM_TYPE");
  test.expect_all(property_of<cl_mem_flags>(test, buffer, NAMED(CL_MEM_FLAGS)),
                  CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, "CL_MEM_FLAGS");
  test.expect_all(property_of<std::size_t>(test, buffer, NAMED(CL_MEM_SIZE)), word_bytes,
                  "CL_MEM_SIZE");
  test.expect_all(property_of<std::size_t>(test, buffer, NAMED(CL_MEM_OFFSET)), offset,
                  "CL_MEM_OFFSET");
  test.expect_same(property_of<cl_context>(test, buffer, NAMED(CL_MEM_CONTEXT)).element(),
                   test.context(), "CL_MEM_CONTEXT");
  test.expect_same(property_of<cl_mem>(test, buffer, NAMED(CL_MEM_ASSOCIATED_MEMOBJECT)).element(),
                   parent, "CL_MEM_ASSOCIATED_MEMOBJECT");
  test.expect_same(property_of<void*>(test, buffer, NAMED(CL_MEM_HOST_PTR)).element(), host,
                   "CL_MEM_HOST_PTR");
}

constexpr Named described_flags = NAMED(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR);

void describe_buffer(Fixture& test) {
  const auto host = test.host(ramp<cl_uint>(words));
  expect_description(test, buffer_over(test, described_flags, host), 0, nullptr, host);
}

void describe_sub_buffer(Fixture& test) {
  const auto host = words_around_origin(test);
  const auto parent = buffer_over(test, described_flags, host);
  const auto origin = second_origin(test);
  test.in_case("a sub-buffer", [&] {
    expect_description(test, steps::sub_buffer(test, parent, origin, word_bytes), origin, parent,
                       host.slice(host.size() - words, words));
  });
}

void use_part_of_host_memory(Fixture& test) {
  const auto host = words_around_origin(test);
  const auto parent = buffer_over(test, NAMED(CL_MEM_USE_HOST_PTR), host);
  const auto part = steps::sub_buffer(test, parent, second_origin(test), word_bytes);
  scale_words(test, part, part);
  with_mapped(test, part, NAMED(CL_MAP_READ), [&](const Host<cl_uint>& /*mapped*/) {
    test.expect_equal(host.slice(host.size() - words, words), scaled(), "the result in host_ptr");
  });
}

void release_while_queued(Fixture& test) {
  const auto in = test.buffer(ramp<cl_uint>(words));
  const auto out = test.output<cl_uint>(words);
  scale_words(test, in, out);
  test.release(in);
  // It would take the place of memory that was freed too soon.
  test.output<cl_uint>(words);
  expect_scaled(test, out);
}

void destroy_after_last_release(Fixture& test) {
  const auto record = steps::call_record(test);
  const auto buffer = test.buffer(scaled());
  for (const int digit : {1, 2}) {
    test.call(cl::SetMemObjectDestructorCallback, buffer, steps::buffer_recorder(digit), record);
  }
  test.call(cl::RetainMemObject, buffer);
  test.call(cl::ReleaseMemObject, buffer);
  expect_scaled(test, buffer);
  steps::expect_calls(test, record, 0, "the destructor callbacks of a buffer that is still held");
  test.release(buffer);
  test.call(cl::Finish, test.queue());
  steps::expect_calls(test, record, 2, "two destructor callbacks");
  test.expect_all(record.slice(1, 1), 21, "the order of destructor callbacks 1 and 2");
}

void destroy_context(Fixture& test) {
  const auto record = steps::call_record(test);
  const auto context = test.new_context();
  test.call(cl::SetContextDestructorCallback, context, steps::context_recorder(), record);
  const auto buffer = test.create(cl::CreateBuffer, context, 0, word_bytes, nullptr);
  test.release(context);
  steps::expect_calls(test, record, 0, "the destructor callback of a context that has a buffer");
  test.expect_all(property_of<std::size_t>(test, buffer, NAMED(CL_MEM_SIZE)), word_bytes,
                  "the size of that buffer");
  test.release(buffer);
  steps::expect_calls(test, record, 1, "the context's destructor callback");
}

}  // namespace

void add_objects(Catalog& catalog) {
  const auto add = [&](const std::string& name, const char* anchor, const char* summary,
                       const char* advice, void (*body)(Fixture&),
                       const Need& need = needs::opencl(1, 0), const text::Strings& after = {}) {
    catalog.add({.id = "memory." + name,
                 .summary = summary,
                 .spec = spec::api(anchor),
                 .advice = advice,
                 .needs = {need},
                 .after = after,
                 .kernel = steps::scale_spec()},
                body);
  };
  constexpr auto flags = "memory-flags-table";
  constexpr auto plain = "Create the buffer with CL_MEM_READ_WRITE alone, and write to it.";
  constexpr auto offsets = "Pass the parent buffer and an offset instead of a sub-buffer.";
  constexpr auto remember = "Remember how you created the buffer instead of asking.";
  const auto since_1_1 = needs::opencl(1, 1);

  add("create.copy", flags, "CL_MEM_COPY_HOST_PTR copies before the call returns", plain,
      copy_at_creation);
  add("create.kernel-access", flags, "read-only and write-only buffers restrict kernels only",
      plain, restrict_kernels);
  add("create.host-access", flags, "the CL_MEM_HOST_ flags restrict the host only", plain,
      restrict_host, needs::opencl(1, 2));
  add("create.properties", "clCreateBufferWithProperties",
      "a buffer can be created with an empty list of properties", "Use clCreateBuffer.",
      create_with_properties, needs::opencl(3, 0));
  add("host-pointer.allocated", flags,
      "a kernel and the host share CL_MEM_ALLOC_HOST_PTR memory by mapping it", plain,
      use_pinned_memory, needs::opencl(1, 0), {"memory.map.read", "memory.map.write"});
  add("host-pointer.used", flags, "a kernel sees the contents of CL_MEM_USE_HOST_PTR memory", plain,
      use_host_memory);
  add("host-pointer.mapped", "clEnqueueMapBuffer",
      "mapping a CL_MEM_USE_HOST_PTR buffer brings host_ptr up to date", plain,
      [](Fixture& test) { map_host_memory(test, 0); }, needs::opencl(1, 0),
      {"memory.host-pointer.used", "memory.map.read", "memory.map.write"});
  add("host-pointer.unaligned", flags, "host_ptr need only be aligned as its elements are",
      "Align host_ptr to 4096 bytes.", [](Fixture& test) { map_host_memory(test, 1); },
      needs::opencl(1, 0), {"memory.host-pointer.mapped"});
  add("transfer.blocking", "clEnqueueWriteBuffer",
      "the source of a blocking write can be reused at once", "Call clFinish before reusing it.",
      reuse_after_write);
  add("transfer.megabytes", "clEnqueueWriteBuffer",
      "two megabytes pass through a non-blocking write, a copy and a read",
      "Transfer smaller pieces, and make each call blocking.", transfer_megabytes,
      needs::opencl(1, 0), {"memory.copy.between"});
  add("migrate", "clEnqueueMigrateMemObjects", "a buffer keeps its contents when it migrates",
      "Leave migration to the driver.", migrate, needs::opencl(1, 2));
  add("sub-buffer.kernel", "clCreateSubBuffer",
      "a kernel can read one sub-buffer and write its sibling", offsets, scale_between_siblings,
      since_1_1);
  const text::Strings usable{"memory.sub-buffer.kernel"};
  add("sub-buffer.coherent", "clCreateSubBuffer", "a sub-buffer shows later writes to its parent",
      offsets, see_later_writes, since_1_1, usable);
  add("sub-buffer.host-pointer", "clCreateSubBuffer",
      "a sub-buffer of host memory lies at host_ptr plus its origin", offsets,
      use_part_of_host_memory, since_1_1, {usable.front(), "memory.host-pointer.mapped"});
  add("info.buffer", "clGetMemObjectInfo", "a buffer reports how it was created", remember,
      describe_buffer, since_1_1);
  add("info.sub-buffer", "clGetMemObjectInfo",
      "a sub-buffer reports its parent, its place and the flags that it inherits", remember,
      describe_sub_buffer, since_1_1, {"memory.info.buffer", "memory.sub-buffer.read"});
  add("lifetime.parent", "clReleaseMemObject", "a sub-buffer keeps its released parent alive",
      "Hold on to the parent until the sub-buffer is released, though that should not be needed.",
      outlive_parent, since_1_1, usable);
  add("lifetime.queued", "clReleaseMemObject", "a queued kernel keeps its released buffer alive",
      "Call clFinish before releasing a buffer.", release_while_queued);
  add("destructor.buffer", "clSetMemObjectDestructorCallback",
      "a buffer's destructor callbacks come after its last release, newest first",
      "Free host memory yourself, after clFinish and the last release.", destroy_after_last_release,
      since_1_1);
  add("destructor.context", "clSetContextDestructorCallback",
      "a context's destructor callback comes when its last object is gone",
      "Clean up yourself, after the last release.", destroy_context, needs::opencl(3, 0));
}

}  // namespace clprobe::probes::memory
