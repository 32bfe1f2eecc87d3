// Mistakes with buffers and images.
#include "errors.hpp"

namespace clprobe::probes::errors {
namespace {

using steps::blocking;
using steps::triple;

constexpr std::size_t size = 64;
constexpr Named read_write = NAMED(CL_MEM_READ_WRITE);

Memory plain_buffer(Fixture& test, Named flags = read_write) {
  return steps::new_buffer(test, flags, size);
}

// An overrun that the driver lets through stays inside the parent.
Memory padded_buffer(Fixture& test) {
  return steps::sub_buffer(test, steps::new_buffer(test, read_write, 4 * size), 0, size);
}

Host<cl_uchar> ample_bytes(Fixture& test) { return test.poisoned<cl_uchar>(4 * size, "bytes"); }

Status try_buffer(Fixture& test, Named flags, std::size_t bytes,
                  const Parameter<void*>& host = nullptr) {
  return test.try_create(cl::CreateBuffer, test.context(), flags, bytes, host).status;
}

Status try_part(Fixture& test, const Memory& parent, std::size_t origin, std::size_t bytes,
                Named flags = NAMED(0)) {
  return test
      .try_create(cl::CreateSubBuffer, parent, flags, NAMED(CL_BUFFER_CREATE_TYPE_REGION),
                  steps::region_of(test, origin, bytes))
      .status;
}

template <class Function>
Status try_transfer(Fixture& test, Function function, const Memory& buffer,
                    std::size_t offset = 0) {
  return test.try_call(function, test.queue(), buffer, blocking, offset, size, ample_bytes(test), 0,
                       nullptr, nullptr);
}

Status try_copy(Fixture& test, const Memory& from, const Memory& to, std::size_t offset) {
  return test.try_call(cl::EnqueueCopyBuffer, test.queue(), from, to, 0, offset, size / 2, 0,
                       nullptr, nullptr);
}

Status try_box(Fixture& test, std::size_t first_row, std::size_t row_pitch) {
  return test.try_call(cl::EnqueueReadBufferRect, test.queue(), padded_buffer(test), blocking,
                       triple(test, {0, first_row, 0}), triple(test, {0, 0, 0}),
                       triple(test, {8, 4, 1}), row_pitch, 0, 0, 0, ample_bytes(test), 0, nullptr,
                       nullptr);
}

Status try_fill(Fixture& test, std::size_t pattern_size, std::size_t offset) {
  return test.try_call(cl::EnqueueFillBuffer, test.queue(), padded_buffer(test), ample_bytes(test),
                       pattern_size, offset, 48, 0, nullptr, nullptr);
}

Status try_mapping(Fixture& test, const Memory& buffer, std::size_t offset) {
  const auto mapped =
      test.try_obtain<cl_uchar>(size, cl::EnqueueMapBuffer, test.queue(), buffer, blocking,
                                NAMED(CL_MAP_READ), offset, size, 0, nullptr, nullptr);
  if (mapped.status.ok()) {
    test.try_call(cl::EnqueueUnmapMemObject, test.queue(), buffer, mapped.result, 0, nullptr,
                  nullptr);
  }
  return mapped.status;
}

Status try_unmapping(Fixture& test, bool wrong) {
  const auto buffer = plain_buffer(test);
  const auto pointer =
      wrong ? ample_bytes(test)
            : test.obtain<cl_uchar>(size, cl::EnqueueMapBuffer, test.queue(), buffer, blocking,
                                    NAMED(CL_MAP_READ), 0, size, 0, nullptr, nullptr);
  return test.try_call(cl::EnqueueUnmapMemObject, test.queue(), buffer, pointer, 0, nullptr,
                       nullptr);
}

Tried<Memory> try_image(Fixture& test, Named order, Named type, std::size_t width) {
  const auto description = test.record<cl_image_desc>(
      {MEMBER(cl_image_desc, image_type, NAMED(CL_MEM_OBJECT_IMAGE2D)),
       MEMBER(cl_image_desc, image_width, width), MEMBER(cl_image_desc, image_height, 2)});
  return test.try_create(cl::CreateImage, test.context(), NAMED(CL_MEM_READ_ONLY),
                         steps::image_format(test, order, type), description, nullptr);
}

Tried<Memory> try_rgba_image(Fixture& test, std::size_t width) {
  return try_image(test, NAMED(CL_RGBA), NAMED(CL_UNORM_INT8), width);
}

Status try_reading_image(Fixture& test, bool wrong) {
  const auto image = try_rgba_image(test, 4);
  if (!image.status.ok()) return image.status;
  return test.try_call(cl::EnqueueReadImage, test.queue(), image.result, blocking,
                       triple(test, {wrong ? 1U : 0U, 0, 0}), triple(test, {4, 1, 1}), 0, 0,
                       ample_bytes(test), 0, nullptr, nullptr);
}

std::vector<Mistake> creation_mistakes() {
  const std::vector since_1_1{needs::opencl(1, 1)};
  const std::vector images{needs::opencl(1, 2), needs::images()};
  // clang-format off
  return {
      {"create.empty", "clCreateBuffer", "a size of 0", {CL_INVALID_BUFFER_SIZE},
       [](Fixture& test, bool wrong) { return try_buffer(test, read_write, wrong ? 0 : size); }},
      {"create.huge", "clCreateBuffer", "a size beyond any memory", {CL_INVALID_BUFFER_SIZE},
       [](Fixture& test, bool wrong) { return try_buffer(test, read_write, wrong ? SIZE_MAX / 2 : size); }},
      {"create.flags", "clCreateBuffer", "CL_MEM_READ_ONLY with CL_MEM_WRITE_ONLY",
       {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         constexpr Named both = NAMED(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
         return try_buffer(test, wrong ? both : read_write, size);
       }},
      {"create.missing-pointer", "clCreateBuffer", "CL_MEM_COPY_HOST_PTR without a pointer",
       {CL_INVALID_HOST_PTR},
       [](Fixture& test, bool wrong) {
         return try_buffer(test, NAMED(CL_MEM_COPY_HOST_PTR), size,
                           null_if<void*>(wrong, ample_bytes(test)));
       }},
      {"create.stray-pointer", "clCreateBuffer", "a pointer without a flag that uses it",
       {CL_INVALID_HOST_PTR},
       [](Fixture& test, bool wrong) {
         return try_buffer(test, read_write, size, null_if<void*>(!wrong, ample_bytes(test)));
       }},
      {"create.sub-buffer-bounds", "clCreateSubBuffer", "a region past the parent's end",
       {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) { return try_part(test, plain_buffer(test), 0, size + wrong); },
       since_1_1},
      {"create.sub-buffer-alignment", "clCreateSubBuffer", "a misaligned origin",
       {CL_MISALIGNED_SUB_BUFFER_OFFSET},
       [](Fixture& test, bool wrong) { return try_part(test, plain_buffer(test), wrong ? 1 : 0, 8); },
       since_1_1},
      {"create.sub-buffer-nested", "clCreateSubBuffer", "a sub-buffer as the parent",
       {CL_INVALID_MEM_OBJECT},
       [](Fixture& test, bool wrong) {
         return try_part(test, wrong ? padded_buffer(test) : plain_buffer(test), 0, 8);
       },
       since_1_1},
      {"create.sub-buffer-access", "clCreateSubBuffer", "write access to a read-only parent",
       {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         const auto parent = plain_buffer(test, wrong ? NAMED(CL_MEM_READ_ONLY) : read_write);
         return try_part(test, parent, 0, 8, read_write);
       },
       since_1_1},
      {"create.image-format", "clCreateImage", "CL_RGBA with the three channels of CL_UNORM_SHORT_565",
       {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED},
       [](Fixture& test, bool wrong) {
         const auto type = wrong ? NAMED(CL_UNORM_SHORT_565) : NAMED(CL_UNORM_INT8);
         return try_image(test, NAMED(CL_RGBA), type, 4).status;
       },
       images},
      {"create.image-size", "clCreateImage", "a width above the device's limit",
       {CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR},
       [](Fixture& test, bool wrong) {
         const auto limit = test.claims().number("CL_DEVICE_IMAGE2D_MAX_WIDTH");
         return try_rgba_image(test, wrong ? limit + 1 : 4).status;
       },
       images},
      {"bounds.image", "clEnqueueReadImage", "a region past the image's edge", {CL_INVALID_VALUE},
       try_reading_image, images},
  };
  // clang-format on
}

std::vector<Mistake> transfer_mistakes() {
  const std::vector since_1_1{needs::opencl(1, 1)};
  const std::vector since_1_2{needs::opencl(1, 2)};
  const text::Strings padding{"memory.sub-buffer.read"};
  // clang-format off
  return {
      {"bounds.read", "clEnqueueReadBuffer", "a range past the buffer's end", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         return try_transfer(test, cl::EnqueueReadBuffer, padded_buffer(test), wrong);
       },
       since_1_1, padding},
      {"bounds.write", "clEnqueueWriteBuffer", "a range past the buffer's end", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         return try_transfer(test, cl::EnqueueWriteBuffer, padded_buffer(test), wrong);
       },
       since_1_1, padding},
      {"bounds.copy", "clEnqueueCopyBuffer", "a range past the target's end", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         return try_copy(test, plain_buffer(test), padded_buffer(test), size / 2 + wrong);
       },
       since_1_1, padding},
      {"bounds.rect", "clEnqueueReadBufferRect", "a box past the buffer's end", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) { return try_box(test, wrong, 16); }, since_1_1, padding},
      {"bounds.fill", "clEnqueueFillBuffer", "a range past the buffer's end", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) { return try_fill(test, 4, wrong ? 20 : 16); }, since_1_2, padding},
      {"bounds.map", "clEnqueueMapBuffer", "a range past the buffer's end", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) { return try_mapping(test, padded_buffer(test), wrong); },
       since_1_1, padding},
      {"transfer.null", "clEnqueueReadBuffer", "a null pointer", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) {
         return test.try_call(cl::EnqueueReadBuffer, test.queue(), plain_buffer(test), blocking, 0,
                             size, null_if<void*>(wrong, ample_bytes(test)), 0, nullptr, nullptr);
       }},
      {"transfer.overlap", "clEnqueueCopyBuffer", "ranges that overlap", {CL_MEM_COPY_OVERLAP},
       [](Fixture& test, bool wrong) {
         const auto buffer = plain_buffer(test);
         return try_copy(test, buffer, buffer, size / 2 - wrong);
       }},
      {"transfer.pitch", "clEnqueueReadBufferRect", "a pitch shorter than a row", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) { return try_box(test, 0, wrong ? 4 : 8); }, since_1_1, padding},
      {"transfer.pattern", "clEnqueueFillBuffer", "a pattern of 3 bytes", {CL_INVALID_VALUE},
       [](Fixture& test, bool wrong) { return try_fill(test, wrong ? 3 : 4, 0); }, since_1_2, padding},
      {"transfer.host-access", "clEnqueueWriteBuffer", "a buffer that the host may only read",
       {CL_INVALID_OPERATION},
       [](Fixture& test, bool wrong) {
         const auto flags = wrong ? NAMED(CL_MEM_HOST_READ_ONLY) : NAMED(CL_MEM_HOST_WRITE_ONLY);
         return try_transfer(test, cl::EnqueueWriteBuffer, plain_buffer(test, flags));
       },
       since_1_2},
      {"transfer.unmap", "clEnqueueUnmapMemObject", "a pointer that was never mapped",
       {CL_INVALID_VALUE}, try_unmapping, {}, {"memory.map.read"}},
      {"context.buffer", "clEnqueueReadBuffer", "a buffer of another context", {CL_INVALID_CONTEXT},
       [](Fixture& test, bool wrong) {
         const auto buffer = test.create(cl::CreateBuffer, foreign_if(test, wrong), 0, size, nullptr);
         return try_transfer(test, cl::EnqueueReadBuffer, buffer);
       }},
  };
  // clang-format on
}

}  // namespace

void add_memory_mistakes(Catalog& catalog) {
  add_mistakes(catalog, creation_mistakes());
  add_mistakes(catalog, transfer_mistakes());
}

}  // namespace clprobe::probes::errors
