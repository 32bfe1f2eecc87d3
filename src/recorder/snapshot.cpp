#include "recorder/snapshot.hpp"

#include <cstring>
#include <utility>

#include "recorder/folder.hpp"
#include "recorder/stand_ins.hpp"

namespace clprobe::recorder {
namespace {

using recording::Argument;
using recording::Gap;

template <class Handle>
Handle handle_in(const SetArgument& argument) {
  Handle handle = nullptr;
  std::memcpy(&handle, argument.bytes.data(), sizeof handle);
  return handle;
}

recording::Place place_of(Driver& driver, cl_command_queue queue) {
  const auto& real = driver.real;
  auto* device = ask<cl_device_id>(real.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  while (auto* parent = ask<cl_device_id>(real.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE)) {
    if (std::exchange(device, parent) == parent) break;
  }
  for (std::uint32_t platform = 0; platform < driver.platforms.size(); ++platform) {
    std::array<cl_device_id, 256> all{};
    real.clGetDeviceIDs(driver.platforms[platform], CL_DEVICE_TYPE_ALL, all.size(), all.data(),
                        nullptr);
    if (const auto* found = std::find(all.begin(), all.end(), device); found != all.end())
      return {driver.position, platform, static_cast<std::uint32_t>(found - all.begin())};
  }
  return {driver.position};
}

// Decides where in its file each argument of a launch goes.
class Layout {
 public:
  Layout(const cl_icd_dispatch& real, WantedLaunch& wanted) : real_(real), gap_(wanted.launch.gap) {
    size = sizeof(recording::Launch) + wanted.arguments.size() * sizeof(Argument);
    for (const auto& set : wanted.arguments) add(set);
  }

  std::vector<Argument> arguments;
  std::vector<cl_mem> memories;  // null for the arguments that have none of their own
  std::uint64_t size = 0;
  std::uint64_t memory_size = 0;

 private:
  struct Extent {
    cl_mem whole;
    std::size_t start;
    std::size_t end;
  };

  std::uint64_t reserve(std::uint64_t bytes) {
    constexpr std::uint64_t alignment = 128;
    const auto start = (size + alignment - 1) / alignment * alignment;
    size = start + bytes;
    return start;
  }

  void add(const SetArgument& set) {
    using enum SetArgument::Kind;
    auto& argument = arguments.emplace_back(Argument{.size = set.size});
    memories.push_back(nullptr);
    if (set.kind == unset) gap_ = Gap::unknown_argument;
    if (set.kind == svm) gap_ = Gap::svm;
    if (set.kind == value) argument.before = reserve(set.size);
    if (set.kind == no_value) argument.kind = Argument::Kind::no_value;
    if (set.kind == memory) describe(argument, handle_in<cl_mem>(set));
    if (set.kind == sampler) describe(argument, handle_in<cl_sampler>(set));
  }

  void describe(Argument& argument, cl_sampler sampler) const {
    const auto mode = [&](cl_uint name) {
      return ask<cl_uint>(real_.clGetSamplerInfo, sampler, name);
    };
    argument = {.kind = Argument::Kind::sampler,
                .modes = {mode(CL_SAMPLER_NORMALIZED_COORDS), mode(CL_SAMPLER_ADDRESSING_MODE),
                          mode(CL_SAMPLER_FILTER_MODE)}};
  }

  void describe_image(Argument& argument, cl_mem image, cl_mem_object_type type) const {
    const auto size_of = [&](cl_uint name) {
      return std::max<std::size_t>(ask<std::size_t>(real_.clGetImageInfo, image, name), 1);
    };
    const auto format = ask<cl_image_format>(real_.clGetImageInfo, image, CL_IMAGE_FORMAT);
    argument.kind = Argument::Kind::image;
    argument.modes = {type, format.image_channel_order, format.image_channel_data_type};
    auto& region = argument.region = {size_of(CL_IMAGE_WIDTH), 1, 1};
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) region[1] = size_of(CL_IMAGE_ARRAY_SIZE);
    if (type <= CL_MEM_OBJECT_IMAGE2D_ARRAY) region[1] = size_of(CL_IMAGE_HEIGHT);
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) region[2] = size_of(CL_IMAGE_ARRAY_SIZE);
    if (type == CL_MEM_OBJECT_IMAGE3D) region[2] = size_of(CL_IMAGE_DEPTH);
    argument.size = size_of(CL_IMAGE_ELEMENT_SIZE) * region[0] * region[1] * region[2];
  }

  void describe(Argument& argument, cl_mem memory) {
    if (const auto same = std::find(memories.begin(), memories.end(), memory);
        same != memories.end()) {
      argument = {Argument::Kind::alias, static_cast<std::uint32_t>(same - memories.begin())};
      return;
    }
    memories.back() = memory;
    const auto query = real_.clGetMemObjectInfo;
    const auto type = ask<cl_mem_object_type>(query, memory, CL_MEM_TYPE);
    argument = {.kind = Argument::Kind::buffer,
                .size = ask<std::size_t>(query, memory, CL_MEM_SIZE)};
    if (type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_ARRAY) {
      describe_image(argument, memory, type);
    } else if (type != CL_MEM_OBJECT_BUFFER) {
      gap_ = Gap::unknown_memory;
    }
    auto* parent = ask<cl_mem>(query, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    const auto start = ask<std::size_t>(query, memory, CL_MEM_OFFSET);
    const Extent own{parent != nullptr ? parent : memory, start, start + argument.size};
    for (const auto& other : extents_) {
      if (other.whole == own.whole && other.start < own.end && own.start < other.end)
        gap_ = Gap::overlap;
    }
    extents_.push_back(own);
    memory_size += argument.size;
    argument.after = argument.before = reserve(argument.size);
    argument.flags = ask<cl_mem_flags>(query, memory, CL_MEM_FLAGS);
    // Not every driver reports the flags that a sub-buffer inherits.
    if (parent != nullptr) argument.flags |= ask<cl_mem_flags>(query, parent, CL_MEM_FLAGS);
    if ((argument.flags & CL_MEM_READ_ONLY) == 0) argument.after = reserve(argument.size);
  }

  const cl_icd_dispatch& real_;
  Gap& gap_;
  std::vector<Extent> extents_;
};

// Commands that each wait for the one before, so that they keep their order in any queue.
class Chain {
 public:
  Chain(const cl_icd_dispatch& real, cl_command_queue queue, const Events& of_program)
      : real_(real),
        queue_(queue),
        context_(ask<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
        of_program_(of_program) {}
  ~Chain() {
    if (last_ != nullptr) real_.clReleaseEvent(last_);
    for (auto* buffer : own_buffers_) release_later(buffer);
  }
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  cl_int add(const std::function<cl_int(const Events&)>& enqueue) {
    cl_event event = nullptr;
    const auto status =
        enqueue(last_ != nullptr ? Events{1, &last_, &event}
                                 : Events{of_program_.count, of_program_.wait_list, &event});
    if (status != CL_SUCCESS) return status;
    if (last_ != nullptr) real_.clReleaseEvent(last_);
    last_ = event;
    return status;
  }

  cl_event retained_last() const {
    real_.clRetainEvent(last_);
    return last_;
  }

  // A callback could not do this: it may come after the program has exited.
  bool set(std::uint32_t& flag) {
    std::uint32_t one = 1;
    if (one_ == nullptr) one_ = own_buffer(CL_MEM_COPY_HOST_PTR, sizeof one, &one);
    return one_ != nullptr && read_buffer(one_, sizeof flag, &flag);
  }

  bool read(cl_mem memory, const Argument& argument, char* target) {
    const bool is_image = argument.kind == Argument::Kind::image;
    const std::array<std::size_t, 3> origin{};
    if ((argument.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
      return !is_image ? read_buffer(memory, argument.size, target)
                       : call(real_.clEnqueueReadImage, memory, CL_FALSE, origin.data(),
                              argument.region.data(), 0, 0, target);
    }
    auto* copy = own_buffer(0, argument.size, nullptr);
    return copy != nullptr &&
           (is_image ? call(real_.clEnqueueCopyImageToBuffer, memory, copy, origin.data(),
                            argument.region.data(), 0)
                     : call(real_.clEnqueueCopyBuffer, memory, copy, 0, 0, argument.size)) &&
           read_buffer(copy, argument.size, target);
  }

 private:
  bool call(auto function, auto... arguments) {
    return add([&](const Events& events) {
             return function(queue_, arguments..., events.count, events.wait_list, events.result);
           }) == CL_SUCCESS;
  }

  bool read_buffer(cl_mem buffer, std::size_t size, void* target) {
    return call(real_.clEnqueueReadBuffer, buffer, CL_FALSE, 0, size, target);
  }

  cl_mem own_buffer(cl_mem_flags flags, std::size_t size, void* content) {
    auto* buffer =
        real_.clCreateBuffer(context_, CL_MEM_READ_WRITE | flags, size, content, nullptr);
    return buffer != nullptr ? own_buffers_.emplace_back(buffer) : nullptr;
  }

  const cl_icd_dispatch& real_;
  cl_command_queue queue_;
  cl_context context_;
  Events of_program_;
  cl_event last_ = nullptr;
  cl_mem one_ = nullptr;
  std::vector<cl_mem> own_buffers_;
};

// Null if there is no room even to say that there is none.
recording::Launch* begin_file(const std::string& name, WantedLaunch& wanted, const Layout& layout) {
  auto& launch = wanted.launch;
  const auto limit = board().launch_limit;
  launch.memory_size = layout.memory_size;
  if (layout.memory_size > limit) launch.gap = Gap::too_large;
  if (launch.gap == Gap::none &&
      (board().bytes_recorded += layout.memory_size) > limit * recording::launches_in_total_limit) {
    board().bytes_recorded -= layout.memory_size;
    launch.gap = Gap::total_reached;
  }
  char* file = launch.gap == Gap::none ? map_new_file(name, layout.size) : nullptr;
  if (file != nullptr) {
    launch.arguments = layout.arguments.size();
    std::copy_n(layout.arguments.data(), launch.arguments,
                reinterpret_cast<Argument*>(file + sizeof launch));
    for (std::size_t i = 0; i < layout.arguments.size(); ++i) {
      const auto& argument = layout.arguments[i];
      if (argument.kind == Argument::Kind::value)
        wanted.arguments[i].bytes.copy(file + argument.before, argument.size);
    }
  } else {
    if (launch.gap == Gap::none) launch.gap = Gap::no_room;
    file = map_new_file(name, sizeof launch);
  }
  return file != nullptr ? new (file) recording::Launch(launch) : nullptr;
}

void take_snapshot(Chain& chain, const Layout& layout, recording::Launch& launch, bool is_after) {
  bool is_whole = launch.gap == Gap::none;
  if (!is_whole) return;
  for (std::size_t i = 0; i < layout.arguments.size() && is_whole; ++i) {
    const auto& argument = layout.arguments[i];
    if (layout.memories[i] == nullptr || (is_after && argument.after == argument.before)) continue;
    char* target = reinterpret_cast<char*>(&launch) + (is_after ? argument.after : argument.before);
    is_whole = chain.read(layout.memories[i], argument, target);
  }
  if (!is_whole || !chain.set(is_after ? launch.has_ended : launch.has_begun))
    launch.gap = Gap::unreadable;
}

}  // namespace

cl_int enqueue_recorded(Driver& driver, cl_command_queue queue, WantedLaunch& wanted,
                        const Events& events, const std::function<cl_int(const Events&)>& enqueue) {
  this_thread().place = wanted.launch.place = place_of(driver, queue);
  const Layout layout(driver.real, wanted);
  const auto name = std::to_string(board().launches_recorded++) + recording::launch_suffix;
  auto* launch = begin_file(name, wanted, layout);
  if (launch == nullptr) return enqueue(events);
  Chain chain(driver.real, queue, events);
  take_snapshot(chain, layout, *launch, false);
  const auto status = chain.add(enqueue);
  if (status == CL_SUCCESS) {
    auto* of_kernel = events.result != nullptr ? chain.retained_last() : nullptr;
    take_snapshot(chain, layout, *launch, true);
    if (of_kernel != nullptr) add_stand_in(*events.result = chain.retained_last(), of_kernel);
  } else {
    discard_file(name);
  }
  return status;
}

}  // namespace clprobe::recorder
