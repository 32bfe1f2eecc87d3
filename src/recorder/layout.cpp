#include "recorder/layout.hpp"

#include <utility>

#include "recorder/allocations.hpp"

namespace clprobe::recorder {
namespace {

using recording::Argument;
using recording::Gap;

Argument sampler_argument(const Dispatch& real, cl_sampler sampler) {
  const auto mode = [&](cl_uint name) {
    return ask<cl_uint>(real.clGetSamplerInfo, sampler, name);
  };
  return {.kind = Argument::Kind::sampler,
          .modes = {mode(CL_SAMPLER_NORMALIZED_COORDS), mode(CL_SAMPLER_ADDRESSING_MODE),
                    mode(CL_SAMPLER_FILTER_MODE)}};
}

bool is_image(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

void describe_image(const Dispatch& real, Argument& argument, cl_mem image,
                    cl_mem_object_type type) {
  const auto size_of = [&](cl_uint name) {
    return std::max<std::size_t>(ask<std::size_t>(real.clGetImageInfo, image, name), 1);
  };
  const auto format = ask<cl_image_format>(real.clGetImageInfo, image, CL_IMAGE_FORMAT);
  argument.kind = Argument::Kind::image;
  argument.modes = {type, format.image_channel_order, format.image_channel_data_type};
  auto& region = argument.region = {size_of(CL_IMAGE_WIDTH), 1, 1};
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) region[1] = size_of(CL_IMAGE_ARRAY_SIZE);
  if (type <= CL_MEM_OBJECT_IMAGE2D_ARRAY) region[1] = size_of(CL_IMAGE_HEIGHT);
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) region[2] = size_of(CL_IMAGE_ARRAY_SIZE);
  if (type == CL_MEM_OBJECT_IMAGE3D) region[2] = size_of(CL_IMAGE_DEPTH);
  argument.size = size_of(CL_IMAGE_ELEMENT_SIZE) * region[0] * region[1] * region[2];
}

cl_mem parent_of(const Dispatch& real, cl_mem memory) {
  return ask<cl_mem>(real.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
}

// The object that it is a part of, and where it starts in that.
std::pair<cl_mem, std::size_t> origin_in_whole(const Dispatch& real, cl_mem memory) {
  // An image over an image over a sub-buffer has the most.
  constexpr int most_parents = 3;
  auto start = ask<std::size_t>(real.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
  for (int i = 0; i < most_parents && parent_of(real, memory) != nullptr; ++i) {
    memory = parent_of(real, memory);
    start += ask<std::size_t>(real.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
  }
  return {memory, start};
}

// Not every driver knows the address of a sub-buffer.
recording::Span host_memory_of(const Dispatch& real, const Layout::Source& source) {
  if ((source.flags & CL_MEM_USE_HOST_PTR) == 0) return {};
  const auto [whole, offset] = origin_in_whole(real, source.memory);
  const auto start = ask<std::uintptr_t>(real.clGetMemObjectInfo, whole, CL_MEM_HOST_PTR);
  if (start == 0) return {};
  return {start + offset, start + offset + source.range.end - source.range.start};
}

std::uint64_t distance_in(const Allocation& allocation, const void* pointer) {
  return static_cast<const char*>(pointer) - static_cast<const char*>(allocation.start);
}

}  // namespace

MemoryRange range_of(const Dispatch& real, cl_mem memory) {
  const auto query = real.clGetMemObjectInfo;
  const auto [whole, start] = origin_in_whole(real, memory);
  const bool is_of_image = is_image(ask<cl_mem_object_type>(query, memory, CL_MEM_TYPE));
  // The rows of an image may lie anywhere in what it is made of.
  auto* sized = is_of_image && whole != memory ? parent_of(real, memory) : memory;
  const auto size = std::max<std::size_t>(ask<std::size_t>(query, sized, CL_MEM_SIZE), 1);
  MemoryRange range{whole, start, start + size, is_of_image ? memory : nullptr};
  // Intel's runtime gives a buffer over SVM a parent that answers no query.
  for (const auto& [holder, offset] : {std::pair(whole, start), std::pair(sized, std::size_t{0})}) {
    if ((ask<cl_mem_flags>(query, holder, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) == 0) continue;
    const auto* host = ask<void*>(query, holder, CL_MEM_HOST_PTR);
    const auto allocation = allocation_at(host);
    if (!allocation) continue;
    const auto first = distance_in(*allocation, host) + offset;
    if (first + size <= allocation->size)
      return {allocation->start, first, first + size, range.image};
  }
  return range;
}

Layout::Layout(const Dispatch& real, WantedLaunch& wanted)
    : ranges(wanted.arguments.size()),
      size(sizeof(recording::Launch) + wanted.arguments.size() * sizeof(Argument)) {
  for (const auto& set : wanted.arguments) add(real, set, wanted.launch.gap);
  for (bool has_joined = true; std::exchange(has_joined, false);) {
    for (auto later = sources.begin(); later != sources.end(); ++later) {
      for (auto earlier = sources.begin(); earlier != later; ++earlier)
        has_joined |= join(*later, *earlier);
    }
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (ranges[i].whole != nullptr) place(i);
  }
}

std::uint64_t Layout::reserve(std::uint64_t bytes) {
  constexpr std::uint64_t alignment = 128;
  const auto start = (size + alignment - 1) / alignment * alignment;
  size = start + bytes;
  return start;
}

// Until place(), an offset counts from the start of the whole.
void Layout::add(const Dispatch& real, const SetArgument& set, Gap& gap) {
  using enum SetArgument::Kind;
  Source source{.argument = arguments.size()};
  auto& argument = arguments.emplace_back(Argument{.size = set.size});
  if (set.kind == value) argument.before = reserve(set.size);
  if (set.kind == no_value) argument.kind = Argument::Kind::no_value;
  if (set.kind == sampler) argument = sampler_argument(real, set.handle<cl_sampler>());
  if (set.kind == svm) {
    const auto allocation = allocation_at(set.handle<void*>());
    if (!allocation) gap = Gap::foreign_pointer;
    if (!allocation) return;
    if ((allocation->flags & CL_MEM_SVM_ATOMICS) != 0) gap = Gap::host_atomics;
    source = {nullptr,
              {allocation->start, 0, allocation->size},
              allocation->flags,
              allocation->is_unified,
              source.argument};
    argument.kind = Argument::Kind::buffer;
    argument.offset = distance_in(*allocation, set.handle<void*>());
  } else if (set.kind == memory) {
    const auto query = real.clGetMemObjectInfo;
    source.memory = set.handle<cl_mem>();
    source.range = range_of(real, source.memory);
    source.flags = ask<cl_mem_flags>(query, source.memory, CL_MEM_FLAGS);
    // Not every driver reports the flags that a sub-buffer inherits.
    if (auto* parent = parent_of(real, source.memory))
      source.flags |= ask<cl_mem_flags>(query, parent, CL_MEM_FLAGS);
    argument.kind = Argument::Kind::buffer;
    argument.offset = source.range.start;
    argument.reach = source.range.end - source.range.start;
    source.on_host = host_memory_of(real, source);
    const auto type = ask<cl_mem_object_type>(query, source.memory, CL_MEM_TYPE);
    if (is_image(type)) describe_image(real, argument, source.memory, type);
    if (!is_image(type) && type != CL_MEM_OBJECT_BUFFER) gap = Gap::unknown_memory;
  } else {
    return;
  }
  ranges[source.argument] = source.range;
  sources.push_back(source);
}

// Whether two arguments that held their own memory now have one.
bool Layout::join(Source& later, const Source& earlier) {
  const auto first = std::min(earlier.argument, later.argument);
  const auto second = std::max(earlier.argument, later.argument);
  const bool overlaps = later.range.overlaps(earlier.range);
  const bool overlaps_on_host =
      later.on_host.start < earlier.on_host.end && earlier.on_host.start < later.on_host.end;
  if (first == second || (!overlaps && !overlaps_on_host)) return false;
  if (!overlaps || later.range.image != earlier.range.image) {
    arguments[first].has_other_view = arguments[second].has_other_view = true;
    return false;
  }
  const auto gone = std::exchange(ranges[second], {});
  ranges[first].start = std::min(ranges[first].start, gone.start);
  ranges[first].end = std::max(ranges[first].end, gone.end);
  arguments[first].has_other_view |= arguments[second].has_other_view;
  for (auto& source : sources)
    source.argument = source.argument == second ? first : source.argument;
  for (auto& argument : arguments) {
    const bool was_alias = argument.kind == Argument::Kind::alias && argument.earlier == second;
    if (was_alias || &argument == &arguments[second]) {
      argument = {.kind = Argument::Kind::alias,
                  .earlier = static_cast<std::uint32_t>(first),
                  .offset = argument.offset,
                  .reach = argument.reach};
    }
  }
  return true;
}

void Layout::place(std::size_t owner) {
  const auto& range = ranges[owner];
  auto& own = arguments[owner];
  for (auto& argument : arguments) {
    if (&argument != &own && (argument.kind != Argument::Kind::alias || argument.earlier != owner))
      continue;
    argument.offset -= range.start;
    if (argument.reach == range.end - range.start) argument.reach = 0;
  }
  own.flags = ~cl_mem_flags{0};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto one = sources[i];
    if (one.argument != owner) continue;
    own.flags &= one.flags;
    const auto is_repeat = [&](const Source& other) {
      return other.memory == one.memory && other.range == one.range;
    };
    const auto rest = sources.begin() + static_cast<std::ptrdiff_t>(i + 1);
    sources.erase(std::remove_if(rest, sources.end(), is_repeat), sources.end());
  }
  if (range.image == nullptr) own.size = range.end - range.start;
  own.after = own.before = reserve(own.size);
  if ((own.flags & CL_MEM_READ_ONLY) == 0) own.after = reserve(own.size);
}

}  // namespace clprobe::recorder
