#include "recorder/snapshot.hpp"

#include <utility>

#include "recorder/allocations.hpp"
#include "recorder/failures.hpp"
#include "recorder/folder.hpp"
#include "recorder/places.hpp"
#include "recorder/released.hpp"
#include "recorder/samples.hpp"
#include "recorder/stand_ins.hpp"
#include "recorder/unwritten.hpp"

namespace clprobe::recorder {
namespace {

using recording::Argument;
using recording::Gap;

// Commands that each wait for the one before, so that they keep their order in any queue. Each also
// waits for the program's events, since not every driver passes an error on along a chain.
class Chain {
 public:
  Chain(const Dispatch& real, cl_command_queue queue, const Events& of_program)
      : real_(real),
        queue_(queue),
        context_(ask<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
        of_program_(of_program) {}
  ~Chain() { release_later(driver_of(queue_), std::move(own_)); }
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  cl_int add(const std::function<cl_int(const Events&)>& enqueue) {
    cl_event event = nullptr;
    Events events{of_program_.count, of_program_.wait_list, &event};
    std::vector<cl_event> waits;
    // A list that is not valid goes to the driver as it is.
    if (!own_.events.empty() && (events.count == 0) == (events.wait_list == nullptr)) {
      waits.assign(events.wait_list, events.wait_list + events.count);
      waits.push_back(own_.events.back());
      events = {static_cast<cl_uint>(waits.size()), waits.data(), &event};
    }
    const auto status = enqueue(events);
    if (status == CL_SUCCESS) own_.events.push_back(event);
    return status;
  }

  cl_event retained_last() const {
    real_.clRetainEvent(own_.events.back());
    return own_.events.back();
  }

  // A callback could not do this: it may come after the program has exited.
  bool set(std::uint32_t& flag) {
    std::uint32_t one = 1;
    if (one_ == nullptr) one_ = own_buffer(CL_MEM_COPY_HOST_PTR, sizeof one, &one);
    return one_ != nullptr && read_buffer(one_, sizeof flag, &flag);
  }

  bool read(const Layout::Source& source, const Argument& argument, char* target) {
    auto* memory = source.memory;
    const auto size =
        source.range.image != nullptr ? argument.size : source.range.end - source.range.start;
    if (memory == nullptr) {
      const auto copy = source.is_unified ? real_.clEnqueueMemcpyINTEL : real_.clEnqueueSVMMemcpy;
      return copy != nullptr && call(copy, CL_FALSE, target, source.range.whole, size);
    }
    const bool is_image = argument.kind == Argument::Kind::image;
    const std::array<std::size_t, 3> origin{};
    if ((source.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
      return !is_image ? read_buffer(memory, size, target)
                       : call(real_.clEnqueueReadImage, memory, CL_FALSE, origin.data(),
                              argument.region.data(), 0, 0, target);
    }
    auto* copy = own_buffer(0, size, nullptr);
    return copy != nullptr &&
           (is_image ? call(real_.clEnqueueCopyImageToBuffer, memory, copy, origin.data(),
                            argument.region.data(), 0)
                     : call(real_.clEnqueueCopyBuffer, memory, copy, 0, 0, size)) &&
           read_buffer(copy, size, target);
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
    return buffer != nullptr ? own_.buffers.emplace_back(buffer) : nullptr;
  }

  const Dispatch& real_;
  cl_command_queue queue_;
  cl_context context_;
  Events of_program_;
  cl_mem one_ = nullptr;
  OwnObjects own_;
};

std::string file_name_of(const recording::Launch& launch) {
  return std::to_string(launch.position) + recording::launch_suffix;
}

void assign_place(Driver& driver, cl_command_queue queue, recording::Launch& launch) {
  auto* device = ask<cl_device_id>(driver.real.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  this_thread().place = launch.place = place_of(driver, device);
  launch.position = board().launches_recorded++;
  note_if_launch_is_missed();
}

void note_uses(Driver& driver, cl_command_queue queue, const Layout& layout,
               recording::Launch& launch, Argument* arguments) {
  const auto modes = ask<cl_command_queue_properties>(driver.real.clGetCommandQueueInfo, queue,
                                                      CL_QUEUE_PROPERTIES);
  const bool is_in_order = (modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  launch.may_have_unseen_stores = has_given_up_on_unwritten();
  for (const auto& source : layout.sources) {
    if (source.memory != nullptr && source.range == layout.ranges[source.argument]) {
      note_recorded_use(queue, is_in_order, source.memory, launch, arguments[source.argument]);
      continue;
    }
    launch.may_have_unseen_stores = true;
    if (source.memory == nullptr) {
      note_reader(source.range.whole, launch);
    } else {
      note_store(queue, source.memory);
    }
  }
}

// Null if the launch has a gap, or gets one here.
recording::Launch* begin_file(Driver& driver, cl_command_queue queue, const Snapshot& snapshot) {
  auto& wanted = *snapshot.wanted;
  const auto& layout = snapshot.layout;
  auto& gap = wanted.launch.gap;
  for (const auto& feed : snapshot.feeds) {
    if (gap == Gap::none && feed.earlier->entry == nullptr) gap = Gap::unknown_input;
  }
  if (gap != Gap::none) return nullptr;
  assign_place(driver, queue, wanted.launch);
  const auto allocations = all_allocations();
  const auto table_size = allocations.size() * sizeof(recording::Span);
  wanted.launch.allocations = allocations.size();
  wanted.launch.file_size = layout.size + table_size;
  wanted.launch.arguments = layout.arguments.size();
  wanted.launch.may_have_unseen_handles = are_handles_doubted(ObjectKind::memory);
  const auto made = map_file_for(wanted, file_name_of(wanted.launch));
  char* file = made.start;
  if (file == nullptr) {
    wanted.launch.arguments = 0;
    gap = made.gap;
    return nullptr;
  }
  auto* launch = reinterpret_cast<recording::Launch*>(file);
  auto* arguments = reinterpret_cast<Argument*>(launch + 1);
  std::uninitialized_copy(layout.arguments.begin(), layout.arguments.end(), arguments);
  for (std::size_t i = 0; i < layout.arguments.size(); ++i) {
    if (arguments[i].kind == Argument::Kind::value)
      wanted.arguments[i].bytes.copy(file + arguments[i].before, arguments[i].size);
  }
  for (const auto& [argument, earlier, its_argument] : snapshot.feeds)
    arguments[argument].feeder = {earlier->launch.position, its_argument};
  std::copy_n(reinterpret_cast<const char*>(allocations.data()), table_size, file + layout.size);
  note_uses(driver, queue, layout, *launch, arguments);
  return launch;
}

// False if the driver refuses a command.
bool take_snapshot(Chain& chain, const Layout& layout, recording::Launch& launch, bool is_after) {
  for (const auto& source : layout.sources) {
    const auto& argument = layout.arguments[source.argument];
    const bool is_needed =
        !is_after || (argument.after != argument.before && !launch.has_mixed_outputs);
    char* target = reinterpret_cast<char*>(&launch) +
                   (is_after ? argument.after : argument.before) +
                   (source.range.start - layout.ranges[source.argument].start);
    if (is_needed && !chain.read(source, argument, target)) return false;
  }
  return chain.set(is_after ? launch.has_ended : launch.has_begun);
}

// Gives a launch that has a gap its entry. Null if there is no room even for that.
recording::Launch* record_gap(Driver& driver, cl_command_queue queue, recording::Launch& launch) {
  assign_place(driver, queue, launch);
  if (char* file = map_new_file(file_name_of(launch), sizeof launch, Share::gap).start)
    return new (file) recording::Launch(launch);
  auto& spares = board().spares;
  const auto index = board().spares_taken++;
  return index < spares.size() ? &(spares.at(index) = launch) : nullptr;
}

cl_int enqueue_between(Chain& chain, const std::vector<const Snapshot*>& snapshots,
                       cl_event* result, const Enqueue& enqueue) {
  for (const auto* one : snapshots) {
    auto& launch = *one->wanted->entry;
    if (!take_snapshot(chain, one->layout, launch, false)) launch.gap = Gap::unreadable;
  }
  if (const auto status = chain.add(enqueue); status != CL_SUCCESS) {
    for (const auto* one : snapshots) discard_file(file_name_of(*one->wanted->entry));
    return status;
  }
  auto* of_kernel = result != nullptr ? chain.retained_last() : nullptr;
  for (const auto* one : snapshots) {
    auto& launch = *one->wanted->entry;
    expect_end_of(launch);
    if (launch.gap == Gap::none)
      launch.lacks_outputs = !take_snapshot(chain, one->layout, launch, true);
  }
  if (of_kernel != nullptr) add_stand_in(*result = chain.retained_last(), of_kernel);
  return CL_SUCCESS;
}

}  // namespace

cl_int enqueue_recorded(Driver& driver, cl_command_queue queue, const std::vector<Snapshot>& all,
                        const Events& events, const Enqueue& enqueue) {
  std::vector<const Snapshot*> taken;
  for (const auto& one : all) {
    one.wanted->entry = begin_file(driver, queue, one);
    if (one.wanted->entry != nullptr) {
      taken.push_back(&one);
    } else {
      for (const auto& source : one.layout.sources) note_store(queue, source.memory);
    }
  }
  std::optional<Chain> chain;
  const auto status = taken.empty() ? enqueue(events)
                                    : enqueue_between(chain.emplace(driver.real, queue, events),
                                                      taken, events.result, enqueue);
  for (const auto& one : all) {
    auto& wanted = *one.wanted;
    if (status == CL_SUCCESS && wanted.entry == nullptr && !wanted.is_repeat)
      wanted.entry = record_gap(driver, queue, wanted.launch);
  }
  return status;
}

}  // namespace clprobe::recorder
