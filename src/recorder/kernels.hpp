#pragma once

#include <memory>
#include <optional>

#include "recorder/driver.hpp"

// The program's kernels and their arguments, and which launches are worth recording. Any thread may
// call these.
namespace clprobe::recorder {

// A new object may have the address of one that is gone.
void note_created(Driver& driver, cl_kernel kernel);
void note_created(Driver& driver, cl_mem memory);
void note_created(Driver& driver, cl_sampler sampler);
void note_created(Driver& /*driver*/, const void* /*any other*/);

// Before the driver hears of it.
void note_release_of_queue();

void note_clone(cl_kernel clone, cl_kernel original);
void note_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);
void note_pointer(cl_kernel kernel, cl_uint index, const void* pointer);
// The memory that the program has let a kernel use.
enum class UsableMemory : std::uint8_t { arguments, allocations, anywhere };
void note_usable_memory(cl_kernel kernel, UsableMemory usable_memory);
recording::ShortName name_of(cl_kernel kernel);
// Those of one name and one program count once.
std::size_t distinct_kernels();

struct SetArgument {
  enum class Kind : std::uint8_t { unset, value, no_value, memory, sampler, svm };

  Kind kind = Kind::unset;
  std::size_t size = 0;  // of the memory, if it is some
  std::string bytes;
  const void* whole = nullptr;           // its memory object or its allocation, if that is known
  cl_command_queue stored_in = nullptr;  // where a launch has last made all of it count as written

  template <class Handle>
  Handle handle() const {
    Handle found = nullptr;
    bytes.copy(reinterpret_cast<char*>(&found), sizeof found);
    return found;
  }
};

std::vector<SetArgument> arguments_of(cl_kernel kernel);

struct Range {
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* global;
  const std::size_t* local;
};

// The launches of one kernel on one device that have the same gap, or none.
struct Series;

struct WantedLaunch {
  recording::Launch launch;
  std::vector<SetArgument> arguments;
  const Series* series = nullptr;
  UsableMemory usable_memory = UsableMemory::arguments;
  bool is_repeat = true;               // one of about its size has an entry, so it needs none
  recording::Launch* entry = nullptr;  // once it has one
};

struct NotedLaunch {
  Series* series = nullptr;  // null if it launches nothing
  std::uint64_t number = 0;
  std::uint64_t weight = 0;  // for its time
  std::unique_ptr<WantedLaunch> wanted;
  std::optional<std::size_t> hash;  // if it is among the first of its series
};

// A kernel with the arguments that it has now.
struct KernelState;
std::shared_ptr<KernelState> state_of(cl_kernel kernel);

// It wants the first few distinct launches of a series, each that dwarfs those, samples of the
// rest, and what the user has chosen. The memory of any other now counts as written.
NotedLaunch note_launch(Driver& driver, cl_command_queue queue, cl_kernel kernel,
                        const Range& range);
NotedLaunch note_launch(Driver& driver, cl_command_queue queue, KernelState& kernel,
                        const Range& range, recording::Gap gap);
// For a launch that is not wanted for its own sake.
void want_as_feeder(NotedLaunch& noted, const KernelState& kernel, const Range& range);
// One of these two follows. The first returns the entry that stands for the launch.
recording::Launch* note_accepted(const NotedLaunch& noted);
void note_refused(const NotedLaunch& noted);

}  // namespace clprobe::recorder
