#pragma once

#include "recorder/interception.hpp"
#include "recorder/unwritten.hpp"

// What each call other than a launch may store to. Its arguments have not been checked yet.
namespace clprobe::recorder {

template <auto Member>
void note_stores(Call<Member> /*call*/, auto... /*arguments*/) {}

// Of the extensions' functions that have no hook.
inline bool leaves_buffers_alone(std::string_view name) {
  constexpr std::array starts{"clCreateCommandQueue",    "clSetProgram",
                              "clEnqueueMemFillINTEL",   "clEnqueueMemsetINTEL",
                              "clEnqueueMemAdviseINTEL", "clEnqueueMigrateMemINTEL"};
  return std::any_of(starts.begin(), starts.end(),
                     [&](const char* start) { return name.starts_with(start); });
}

// From the first byte of a rectangle to its last.
inline recording::Span span_around(const std::size_t* origin, const std::size_t* region,
                                   std::size_t row_pitch, std::size_t slice_pitch) {
  if (origin == nullptr || region == nullptr) return whole_memory;
  if (row_pitch == 0) row_pitch = region[0];
  if (slice_pitch == 0) slice_pitch = region[1] * row_pitch;
  const auto start = origin[2] * slice_pitch + origin[1] * row_pitch + origin[0];
  return {start, start + (region[2] - 1) * slice_pitch + (region[1] - 1) * row_pitch + region[0]};
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueWriteBuffer> /*call*/, cl_command_queue queue,
                 cl_mem buffer, cl_bool /*blocks*/, std::size_t offset, std::size_t size,
                 auto... /*rest*/) {
  note_store(queue, buffer, {offset, offset + size});
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueFillBuffer> /*call*/, cl_command_queue queue,
                 cl_mem buffer, const void* /*pattern*/, std::size_t /*pattern_size*/,
                 std::size_t offset, std::size_t size, auto... /*rest*/) {
  note_store(queue, buffer, {offset, offset + size});
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueCopyBuffer> /*call*/, cl_command_queue queue,
                 cl_mem /*source*/, cl_mem target, std::size_t /*source_offset*/,
                 std::size_t offset, std::size_t size, auto... /*rest*/) {
  note_store(queue, target, {offset, offset + size});
}

// On many drivers a store also works through a mapping that is only for reading.
void note_stores(Call<&cl_icd_dispatch::clEnqueueMapBuffer> /*call*/, cl_command_queue queue,
                 cl_mem buffer, cl_bool /*blocks*/, cl_map_flags /*flags*/, std::size_t offset,
                 std::size_t size, auto... /*rest*/) {
  note_store(queue, buffer, {offset, offset + size});
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueWriteBufferRect> /*call*/, cl_command_queue queue,
                 cl_mem buffer, cl_bool /*blocks*/, const std::size_t* origin,
                 const std::size_t* /*host_origin*/, const std::size_t* region,
                 std::size_t row_pitch, std::size_t slice_pitch, auto... /*rest*/) {
  note_store(queue, buffer, span_around(origin, region, row_pitch, slice_pitch));
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueCopyBufferRect> /*call*/, cl_command_queue queue,
                 cl_mem /*source*/, cl_mem target, const std::size_t* /*source_origin*/,
                 const std::size_t* origin, const std::size_t* region,
                 std::size_t /*source_row_pitch*/, std::size_t /*source_slice_pitch*/,
                 std::size_t row_pitch, std::size_t slice_pitch, auto... /*rest*/) {
  note_store(queue, target, span_around(origin, region, row_pitch, slice_pitch));
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueCopyImageToBuffer> /*call*/,
                 cl_command_queue queue, cl_mem /*image*/, cl_mem buffer, auto... /*rest*/) {
  note_store(queue, buffer);
}

// An image over a buffer can store to it at any time.
void note_stores(Call<&cl_icd_dispatch::clCreateImage> /*call*/, cl_context /*context*/,
                 cl_mem_flags /*flags*/, const cl_image_format* /*format*/,
                 const cl_image_desc* description, auto... /*rest*/) {
  if (description != nullptr) note_store(nullptr, description->buffer);
}

void note_stores(Call<&cl_icd_dispatch::clCreateImageWithProperties> /*call*/, cl_context context,
                 const cl_mem_properties* /*properties*/, auto... rest) {
  note_stores(Call<&cl_icd_dispatch::clCreateImage>(), context, rest...);
}

void note_stores(Call<&cl_icd_dispatch::clEnqueueNativeKernel> /*call*/, auto... /*rest*/) {
  give_up_on_unwritten();
}

}  // namespace clprobe::recorder
