#include "recorder/command_buffers.hpp"

#include <map>

#include "recorder/allocations.hpp"
#include "recorder/folder.hpp"
#include "recorder/ledger.hpp"

namespace clprobe::recorder {
namespace {

using recording::Gap;

// The judge replays each feeder, and each takes room.
constexpr std::size_t most_feeders = 64;

struct BufferedCommand {
  std::shared_ptr<KernelState> kernel;            // null for a copy or a fill
  std::array<std::vector<std::size_t>, 3> sizes;  // as in a Range
  std::vector<MemoryRange> targets;               // of a copy or a fill

  Range range() const {
    const auto list = [&](std::size_t i) {
      return sizes.at(i).empty() ? nullptr : sizes.at(i).data();
    };
    return {static_cast<cl_uint>(sizes[1].size()), list(0), list(1), list(2)};
  }
};

struct KnownBuffer {
  cl_command_queue queue = nullptr;
  bool is_followed = true;
  std::shared_ptr<std::vector<BufferedCommand>> commands =
      std::make_shared<std::vector<BufferedCommand>>();
};

struct CommandBuffers {
  std::map<CommandBuffer, KnownBuffer> known;
  bool may_have_unknown_commands = false;
};

void add_command(CommandBuffer buffer, BufferedCommand command) {
  with_lock<CommandBuffers>(
      [&](CommandBuffers& all) { all.known[buffer].commands->push_back(std::move(command)); });
}

// The driver keeps it for the command buffer, but nothing shows that the handle is still valid.
bool is_released(const SetArgument& argument) {
  using enum SetArgument::Kind;
  return (argument.kind == memory &&
          standing_of(Object(argument.handle<cl_mem>())) == Standing::gone) ||
         (argument.kind == sampler &&
          standing_of(Object(argument.handle<cl_sampler>())) == Standing::gone);
}

// Finds the feeders of the wanted launches of one run.
class RunPlan {
 public:
  RunPlan(const Dispatch& real, const std::vector<BufferedCommand>& commands,
          std::vector<NotedLaunch>& noted) {
    for (std::size_t i = 0; i < commands.size(); ++i) add(real, commands[i], noted[i]);
    for (auto i = steps_.size(); i-- > 0;) {
      if (steps_[i].is_needed) follow(i);
    }
  }

  std::vector<Snapshot> snapshots() {
    std::vector<Snapshot> all;
    for (auto& step : steps_) {
      if (step.is_needed) all.push_back(std::move(step.snapshot).value());
    }
    return all;
  }

 private:
  struct Step {
    std::optional<Snapshot> snapshot;
    std::vector<MemoryRange> stores;  // for a launch, one for each argument
    bool may_store_anywhere = false;
    bool is_needed = false;

    bool may_change(const MemoryRange& range) const {
      return may_store_anywhere ||
             std::any_of(stores.begin(), stores.end(),
                         [&](const MemoryRange& one) { return one.overlaps(range); });
    }
  };

  void add(const Dispatch& real, const BufferedCommand& command, NotedLaunch& noted) {
    auto& step = steps_.emplace_back(Step{.stores = command.targets});
    step.may_store_anywhere = command.targets.empty();
    if (noted.series == nullptr) return;
    step.is_needed = noted.wanted != nullptr;
    if (!step.is_needed) want_as_feeder(noted, *command.kernel, command.range());
    auto& wanted = *noted.wanted;
    auto& gap = wanted.launch.gap;
    if (std::any_of(wanted.arguments.begin(), wanted.arguments.end(), is_released))
      gap = Gap::unfollowed_commands;
    if (gap == Gap::unfollowed_commands) wanted.arguments.clear();
    const auto& layout = step.snapshot.emplace(Snapshot{&wanted, Layout(real, wanted)}).layout;
    step.may_store_anywhere = wanted.usable_memory != UsableMemory::arguments ||
                              (gap != Gap::none && gap != Gap::too_large);
    for (std::size_t i = 0; i < layout.arguments.size(); ++i) {
      const bool is_read_only = (layout.arguments[i].flags & CL_MEM_READ_ONLY) != 0;
      step.stores.push_back(is_read_only ? MemoryRange() : layout.ranges[i]);
    }
  }

  void follow(std::size_t own) {
    auto& snapshot = steps_[own].snapshot.value();
    auto& launch = snapshot.wanted->launch;
    for (std::size_t i = 0; i < snapshot.layout.ranges.size() && launch.gap == Gap::none; ++i) {
      const auto& range = snapshot.layout.ranges[i];
      if (range.whole == nullptr) continue;
      std::optional<std::size_t> last_before;
      for (std::size_t other = 0; other < steps_.size(); ++other) {
        if (other == own || !steps_[other].may_change(range)) continue;
        launch.has_mixed_outputs = true;
        if (other < own) last_before = other;
      }
      if (last_before && !feed(snapshot, i, *last_before)) launch.gap = Gap::unknown_input;
    }
  }

  // False unless the earlier command is a launch that takes just the same memory.
  bool feed(Snapshot& snapshot, std::size_t argument, std::size_t position) {
    auto& earlier = steps_[position];
    const auto& range = snapshot.layout.ranges[argument];
    const auto same = std::find(earlier.stores.begin(), earlier.stores.end(), range);
    if (!earlier.snapshot || earlier.may_store_anywhere || position >= most_feeders ||
        same == earlier.stores.end())
      return false;
    earlier.is_needed = earlier.snapshot->wanted->launch.feeds = true;
    snapshot.feeds.push_back({argument, earlier.snapshot->wanted,
                              static_cast<std::size_t>(same - earlier.stores.begin())});
    return true;
  }

  std::vector<Step> steps_;
};

}  // namespace

void note_command_buffer(CommandBuffer buffer, cl_command_queue queue, CommandBuffer original) {
  with_lock<CommandBuffers>([&](CommandBuffers& all) {
    KnownBuffer added{queue};
    if (original != nullptr) *added.commands = *all.known[original].commands;
    all.known[buffer] = std::move(added);
  });
}

cl_command_queue queue_of(CommandBuffer buffer) {
  return with_lock<CommandBuffers>([&](CommandBuffers& all) { return all.known[buffer].queue; });
}

void stop_following(CommandBuffer buffer) {
  with_lock<CommandBuffers>([&](CommandBuffers& all) { all.known[buffer].is_followed = false; });
}

void note_unknown_commands() {
  with_lock<CommandBuffers>([](CommandBuffers& all) { all.may_have_unknown_commands = true; });
}

void note_kernel_command(CommandBuffer buffer, cl_kernel kernel, const Range& range) {
  const auto list = [&](const std::size_t* sizes) {
    return sizes != nullptr ? std::vector(sizes, sizes + range.dimensions)
                            : std::vector<std::size_t>();
  };
  add_command(buffer,
              {state_of(kernel), {list(range.offset), list(range.global), list(range.local)}});
}

void note_transfer_command(Driver& driver, CommandBuffer buffer, const std::array<Word, 3>& words) {
  BufferedCommand command;
  for (auto* word : words) {
    // A source comes before its target, except among pointers.
    if (auto* memory = static_cast<cl_mem>(word); standing_of(Object(memory)) == Standing::held) {
      command.targets = {range_of(driver.real, memory)};
    } else if (const auto allocation = allocation_at(word)) {
      command.targets.push_back({allocation->start, 0, allocation->size});
    }
  }
  add_command(buffer, std::move(command));
}

cl_int run_command_buffer(Driver& driver, CommandBuffer buffer, cl_command_queue queue,
                          const Events& events, const Enqueue& enqueue) {
  const auto known = with_lock<CommandBuffers>([&](CommandBuffers& all) {
    all.known[buffer].is_followed &= !all.may_have_unknown_commands;
    return all.known[buffer];
  });
  if (queue == nullptr) queue = known.queue;
  const auto gap = known.is_followed ? Gap::none : Gap::unfollowed_commands;
  std::vector<NotedLaunch> noted;
  bool is_wanted = false;
  for (const auto& command : *known.commands) {
    noted.push_back(command.kernel
                        ? note_launch(driver, queue, *command.kernel, command.range(), gap)
                        : NotedLaunch());
    is_wanted |= noted.back().wanted != nullptr;
  }
  const auto status =
      is_wanted ? enqueue_recorded(driver, queue,
                                   RunPlan(driver.real, *known.commands, noted).snapshots(), events,
                                   enqueue)
                : enqueue(events);
  for (const auto& one : noted) {
    if (status != CL_SUCCESS) {
      note_refused(one);
    } else if (note_accepted(one) != nullptr) {
      ++board().profile.kernels.count;
      ++board().profile.kernels.estimated;
    }
  }
  return status;
}

}  // namespace clprobe::recorder
