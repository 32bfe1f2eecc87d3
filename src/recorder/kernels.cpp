#include "recorder/kernels.hpp"

#include <cstring>
#include <map>
#include <unordered_map>
#include <utility>

#include "recorder/allocations.hpp"
#include "recorder/folder.hpp"
#include "recorder/host_mistakes.hpp"
#include "recorder/programs.hpp"
#include "recorder/samples.hpp"
#include "recorder/timing.hpp"
#include "recorder/unwritten.hpp"

namespace clprobe::recorder {

struct Series {
  recording::Gap gap = recording::Gap::none;
  std::map<std::size_t, recording::LaunchSize> firsts;  // by their hashes
  recording::LaunchSize largest;                        // among those
  SampleSchedule samples;
  std::size_t refusals = 0;
  std::atomic<recording::Launch*> last_entry = nullptr;
  Sampler sampler;
};

// What all kernel objects of one name and one program share.
struct KernelHistory {
  std::string name;
  recording::ShortName short_name;
  SavedProgram program;
  std::vector<recording::Span> chosen;  // from the first number to the last
  std::uint64_t launches = 0;
  std::map<std::pair<cl_device_id, recording::Gap>, Series> series;
};

struct KernelState {
  KernelHistory* history = nullptr;
  std::vector<SetArgument> arguments;
  UsableMemory usable_memory = UsableMemory::arguments;
};

namespace {

using recording::Gap;
using recording::Reason;

// Each has cost a snapshot.
constexpr std::size_t most_refusals = 16;

struct Handle {
  SetArgument::Kind kind;
  std::size_t size;
  const void* whole = nullptr;
};

struct Kernels {
  std::unordered_map<cl_kernel, KernelState> states;
  std::unordered_map<const void*, Handle> handles;
  std::map<std::pair<std::uint64_t, std::string>, KernelHistory> histories;
};

void set_argument(KernelState& kernel, cl_uint index, Handle what, std::string_view bytes) {
  if (index >= kernel.arguments.size()) return;
  auto& argument = kernel.arguments[index];
  argument.kind = what.kind;
  argument.size = what.size;
  argument.bytes = bytes;
  argument.whole = what.whole;
  argument.stored_in = nullptr;
}

// After a release, another queue may have the same address.
std::atomic<std::uint64_t> queue_releases;

cl_device_id device_of_queue(Driver& driver, cl_command_queue queue) {
  thread_local std::pair<cl_command_queue, std::uint64_t> asked;
  thread_local cl_device_id device = nullptr;
  const std::pair now(queue, queue_releases.load());
  if (std::exchange(asked, now) != now)
    device = ask<cl_device_id>(driver.real.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  return device;
}

recording::LaunchSize size_of(const KernelState& kernel, const Range& range) {
  recording::LaunchSize size{1};
  for (cl_uint i = 0; i < range.dimensions; ++i) size.work_items *= range.global[i];
  const auto& all = kernel.arguments;
  for (auto one = all.begin(); one != all.end(); ++one) {
    const auto is_same = [&](const SetArgument& other) { return other.whole == one->whole; };
    if (one->whole != nullptr && std::none_of(all.begin(), one, is_same)) size.memory += one->size;
  }
  return size;
}

// The position of one whose memory was allocated when it was set, and no longer is.
std::optional<std::uint64_t> freed_argument_of(const KernelState& kernel) {
  const auto& all = kernel.arguments;
  const auto freed = std::find_if(all.begin(), all.end(), [](const SetArgument& one) {
    return one.kind == SetArgument::Kind::svm && one.whole != nullptr &&
           !allocation_at(one.handle<void*>());
  });
  if (freed == all.end()) return std::nullopt;
  return static_cast<std::uint64_t>(freed - all.begin());
}

void note_freed_argument(const KernelState& kernel, std::uint64_t position) {
  note_mistake({.kind = recording::HostMistake::Kind::freed_argument,
                .is_certain = !has_late_frees(),
                .call = this_thread().call,
                .kernel = kernel.history->short_name,
                .position = position});
}

Gap gap_of(const KernelState& kernel, const recording::LaunchSize& size) {
  if (kernel.usable_memory == UsableMemory::anywhere) return Gap::foreign_pointer;
  for (const auto& argument : kernel.arguments) {
    if (argument.kind == SetArgument::Kind::svm && argument.whole == nullptr)
      return Gap::foreign_pointer;
    if (argument.kind == SetArgument::Kind::unset) return Gap::unknown_argument;
  }
  return size.memory > board().launch_limit ? Gap::too_large : kernel.history->program.gap;
}

std::size_t hash_of(const KernelState& kernel, const Range& range) {
  std::string whole;
  for (const auto* sizes : {range.global, range.local, range.offset}) {
    if (sizes != nullptr)
      whole.append(reinterpret_cast<const char*>(sizes), range.dimensions * sizeof *sizes);
    whole += ',';
  }
  for (const auto& argument : kernel.arguments)
    whole += argument.bytes + std::to_string(argument.size);
  return std::hash<std::string>()(whole);
}

void want(NotedLaunch& noted, const KernelState& kernel, const Range& range, Reason reason) {
  const auto& history = *kernel.history;
  recording::Launch launch{.reason = reason,
                           .gap = noted.series->gap,
                           .program = history.program.hash,
                           .number = noted.number,
                           .size = size_of(kernel, range),
                           .kernel = decltype(launch.kernel)(history.name),
                           .dimensions = range.dimensions};
  std::copy_n(range.global, range.dimensions, launch.global.begin());
  if (range.local != nullptr) std::copy_n(range.local, range.dimensions, launch.local.begin());
  if (range.offset != nullptr) std::copy_n(range.offset, range.dimensions, launch.offset.begin());
  noted.wanted = std::make_unique<WantedLaunch>(
      WantedLaunch{launch, kernel.arguments, noted.series, kernel.usable_memory});
}

void decide_on(NotedLaunch& noted, const KernelState& kernel, const Range& range,
               const recording::LaunchSize& size) {
  auto& series = *noted.series;
  const bool is_often_refused = series.gap == Gap::none && series.refusals >= most_refusals;
  const bool can_be_recorded = series.gap == Gap::none && !is_often_refused;
  const bool is_largest = size.dwarfs(series.largest);
  if (is_largest || (can_be_recorded && series.firsts.size() < recording::launches_of_a_kernel)) {
    const auto hash = hash_of(kernel, range);
    if (series.firsts.emplace(hash, size).second) noted.hash = hash;
    series.largest.widen_to(size);
  }
  const auto& chosen = kernel.history->chosen;
  const bool is_chosen = std::any_of(chosen.begin(), chosen.end(), [&](const recording::Span& one) {
    return noted.number >= one.start && noted.number <= one.end;
  });
  const bool is_sample = can_be_recorded && series.samples.is_due(size);
  if (!noted.hash && !is_chosen && !is_sample) return;
  want(noted, kernel, range,
       is_chosen    ? Reason::chosen
       : noted.hash ? Reason::first
                    : Reason::sample);
  noted.wanted->is_repeat = !is_chosen && !(noted.hash && is_largest);
  if (is_often_refused) noted.wanted->launch.gap = Gap::often_refused;
}

// `state_in` gives the kernel.
NotedLaunch note_any_launch(Driver& driver, cl_command_queue queue, const Range& range, Gap gap,
                            const auto& state_in) {
  if (range.dimensions < 1 || range.dimensions > 3 || range.global == nullptr) return {};
  auto* device = device_of_queue(driver, queue);
  return with_lock<Kernels>([&](Kernels& kernels) -> NotedLaunch {
    KernelState& state = state_in(kernels);
    const auto size = size_of(state, range);
    if (state.history == nullptr || size.work_items == 0) return {};
    this_thread().kernel = state.history->short_name;
    if (gap == Gap::none) {
      const auto freed = freed_argument_of(state);
      if (freed) note_freed_argument(state, *freed);
      gap = freed ? Gap::freed_pointer : gap_of(state, size);
    }
    auto& series = state.history->series[{device, gap}];
    series.gap = gap;
    const auto items = static_cast<std::uint64_t>(std::min(size.work_items, 1e18));
    NotedLaunch noted{&series, ++state.history->launches, series.sampler.next_weight(items)};
    decide_on(noted, state, range, size);
    for (auto& argument : state.arguments) {
      if (!noted.wanted && argument.kind == SetArgument::Kind::memory &&
          std::exchange(argument.stored_in, queue) != queue)
        note_store(queue, argument.handle<cl_mem>());
    }
    return noted;
  });
}

}  // namespace

void note_created(Driver& driver, cl_kernel kernel) {
  const auto query = driver.real.clGetKernelInfo;
  const auto program = saved_form_of(driver, ask<cl_program>(query, kernel, CL_KERNEL_PROGRAM));
  const auto name = ask_text(query, kernel, CL_KERNEL_FUNCTION_NAME);
  const auto count = ask<cl_uint>(query, kernel, CL_KERNEL_NUM_ARGS);
  with_lock<Kernels>([&](Kernels& kernels) {
    KernelHistory fresh{name, recording::ShortName(name), program};
    for (const auto& [kernel_name, first, last] : board().chosen) {
      if (kernel_name.view() == name) fresh.chosen.push_back({first, last});
    }
    auto& history =
        kernels.histories.try_emplace({program.hash, name}, std::move(fresh)).first->second;
    kernels.states[kernel] = {&history, std::vector<SetArgument>(count)};
  });
}

void note_created(Driver& driver, cl_mem memory) {
  note_new_memory(driver, memory);
  const Handle handle{SetArgument::Kind::memory,
                      ask<std::size_t>(driver.real.clGetMemObjectInfo, memory, CL_MEM_SIZE),
                      memory};
  with_lock<Kernels>([&](Kernels& kernels) { kernels.handles[memory] = handle; });
}

void note_created(Driver& /*driver*/, cl_sampler sampler) {
  with_lock<Kernels>([&](Kernels& all) { all.handles[sampler] = {SetArgument::Kind::sampler}; });
}

void note_created(Driver& /*driver*/, const void* /*any other*/) {}

void note_release_of_queue() { ++queue_releases; }

void note_clone(cl_kernel clone, cl_kernel original) {
  with_lock<Kernels>([&](Kernels& kernels) { kernels.states[clone] = kernels.states[original]; });
}

void note_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  with_lock<Kernels>([&](Kernels& kernels) {
    auto& state = kernels.states[kernel];
    if (value == nullptr)
      return set_argument(state, index, {SetArgument::Kind::no_value, size}, "");
    const void* handle = nullptr;
    if (size == sizeof handle) std::memcpy(&handle, value, size);
    const auto known = kernels.handles.find(handle);
    set_argument(
        state, index,
        known != kernels.handles.end() ? known->second : Handle{SetArgument::Kind::value, size},
        {static_cast<const char*>(value), size});
  });
}

void note_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const auto allocation = allocation_at(pointer).value_or(Allocation());
  // Zeros are the null buffer.
  const auto what = pointer == nullptr
                        ? Handle{SetArgument::Kind::value, sizeof pointer}
                        : Handle{SetArgument::Kind::svm, allocation.size, allocation.start};
  with_lock<Kernels>([&](Kernels& kernels) {
    set_argument(kernels.states[kernel], index, what,
                 {reinterpret_cast<const char*>(&pointer), sizeof pointer});
  });
}

void note_usable_memory(cl_kernel kernel, UsableMemory usable_memory) {
  with_lock<Kernels>([&](Kernels& kernels) {
    auto& known = kernels.states[kernel].usable_memory;
    known = std::max(known, usable_memory);
  });
}

recording::ShortName name_of(cl_kernel kernel) {
  return with_lock<Kernels>([&](Kernels& kernels) {
    const auto* history = kernels.states[kernel].history;
    return history != nullptr ? history->short_name : recording::ShortName();
  });
}

std::size_t distinct_kernels() {
  return with_lock<Kernels>([](Kernels& kernels) { return kernels.histories.size(); });
}

std::vector<SetArgument> arguments_of(cl_kernel kernel) {
  return with_lock<Kernels>([&](Kernels& kernels) { return kernels.states[kernel].arguments; });
}

std::shared_ptr<KernelState> state_of(cl_kernel kernel) {
  return with_lock<Kernels>(
      [&](Kernels& kernels) { return std::make_shared<KernelState>(kernels.states[kernel]); });
}

NotedLaunch note_launch(Driver& driver, cl_command_queue queue, cl_kernel kernel,
                        const Range& range) {
  return note_any_launch(driver, queue, range, Gap::none,
                         [&](Kernels& kernels) -> KernelState& { return kernels.states[kernel]; });
}

NotedLaunch note_launch(Driver& driver, cl_command_queue queue, KernelState& kernel,
                        const Range& range, Gap gap) {
  return note_any_launch(driver, queue, range, gap,
                         [&](Kernels& /*kernels*/) -> KernelState& { return kernel; });
}

void want_as_feeder(NotedLaunch& noted, const KernelState& kernel, const Range& range) {
  with_lock<Kernels>([&](Kernels& /*kernels*/) { want(noted, kernel, range, Reason::feeder); });
}

recording::Launch* note_accepted(const NotedLaunch& noted) {
  if (noted.series == nullptr) return nullptr;
  auto* entry = noted.wanted ? noted.wanted->entry : nullptr;
  if (entry != nullptr) {
    noted.series->last_entry = entry;
  } else {
    entry = noted.series->last_entry;
    if (entry == nullptr) return nullptr;
    __atomic_fetch_add(&entry->made, 1, __ATOMIC_RELAXED);
  }
  const auto waits = board().waits.load(std::memory_order_relaxed);
  if (std::exchange(entry->waits, waits) != waits) entry->first_unawaited = noted.number;
  entry->last_unawaited = noted.number;
  return entry;
}

void note_refused(const NotedLaunch& noted) {
  if (!noted.wanted || noted.wanted->launch.reason == Reason::feeder) return;
  with_lock<Kernels>([&](Kernels& /*kernels*/) {
    auto& series = *noted.series;
    ++series.refusals;
    if (noted.hash) series.firsts.erase(*noted.hash);
    series.largest = {};
    for (const auto& [hash, size] : series.firsts) series.largest.widen_to(size);
  });
}

}  // namespace clprobe::recorder
