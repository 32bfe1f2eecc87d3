#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "recorder/coverage.hpp"
#include "recorder/host_record.hpp"
#include "recorder/names.hpp"
#include "recorder/profile.hpp"
#include "recorder/refusals.hpp"

// The files that the recorder leaves behind. Only the clprobe that holds this recorder reads them,
// so they are plain structs with no version.
namespace clprobe::recording {

// Beside the recorder: a line with the folder of the recording, then one for each real driver.
inline constexpr const char* settings_file = "/settings";
// Beside the recorder: one byte, which a process sets if it launches a kernel and has no Board.
inline constexpr const char* missed_file = "/missed";
// A Board, which all the command's processes map.
inline constexpr const char* board_file = "/board";
// After its position: a Launch, its Arguments, and the bytes that they point to.
inline constexpr const char* launch_suffix = ".launch";
// After its hash: texts that each end in a zero byte. First come a process's program and its ICD
// loader. Then each driver that it lacks has its library and an error, and then come the variables,
// after an empty text.
inline constexpr const char* process_suffix = ".process";
// In place of such an error.
inline constexpr std::string_view ended_while_loading = "ended";
// After its hash: texts, each after its length in 8 bytes. First come the kind, the working folder,
// the options and the content. Then each header has the path of the file that includes it, the name
// that it has there, its own path and its content. Each specialization constant of SPIR-V has its
// id in decimal, and its bytes. The content of a link is the hashes of its units, with spaces
// between.
inline constexpr const char* program_suffix = ".program";
inline constexpr std::string_view source_kind = "source";
inline constexpr std::string_view binary_kind = "binary";
inline constexpr std::string_view spirv_kind = "spirv";
inline constexpr std::string_view link_kind = "link";
// After a number below failed_builds_kept: a FailedBuild, and its log.
inline constexpr const char* failed_build_suffix = ".build";
inline constexpr std::uint64_t failed_builds_kept = 32;
// The path of a program's own source.
inline constexpr std::string_view source_path = "input.cl";
// The includer of a file that `#include MACRO` may mean.
inline constexpr std::string_view unknown_includer = "";
// The name that goes with a path at which the compiler may have looked for a file in vain.
inline constexpr std::string_view absent_header = "";

inline constexpr std::size_t launches_of_a_kernel = 3;
// How many of the latest count, of its samples and of the launches that the user has chosen.
inline constexpr std::size_t samples_of_a_kernel = 2;
inline constexpr std::size_t chosen_of_a_kernel = 16;
// Each is a mapping, of which a process can have only so many.
inline constexpr std::uint64_t most_chosen = 20000;
// How many times the limit of one launch the whole recording may take.
inline constexpr std::uint64_t launches_in_total_limit = 16;

// What a thread of the program is doing, or did last.
struct alignas(64) Thread {
  std::uint64_t calls = 0;
  std::uint32_t depth = 0;  // 0 between calls
  std::int32_t process = 0;
  bool was_left = false;  // another of the program's threads has ended the process in order
  Place place;
  CallName call;
  ShortName kernel;            // that it has launched last
  std::uint64_t building = 0;  // the hash of a program
};

struct FailedBuild {
  std::uint64_t program = 0;  // 0 if it has several parts
  std::uint64_t position = 0;
  std::uint64_t launches_before = 0;
  std::uint64_t builds_before = 0;  // that have succeeded
  Place place;
  CallName call;
  std::int32_t status = 0;
};

// Why a launch has no snapshot.
enum class Gap : std::uint32_t {
  none,
  too_large,
  total_reached,
  no_room,
  unreadable,
  foreign_pointer,
  freed_pointer,
  host_atomics,
  unknown_argument,
  unknown_memory,
  no_program,
  unfollowed_commands,
  unknown_input,  // which an earlier command of its command buffer has left
  often_refused,
  superseded,  // a later one has got its room
};

// Why a launch is recorded.
enum class Reason : std::uint8_t {
  first,  // or the largest so far
  sample,
  chosen,
  feeder,  // only for the inputs of a later one in its command buffer
};

struct ChosenLaunches {
  Name<1024> kernel;
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

struct LateError {
  CallName call;
  std::int32_t status = 0;
};

struct LaunchSize {
  double work_items = 0;
  std::uint64_t memory = 0;  // of its arguments, in bytes

  // So much larger that the other launch says little about this one.
  bool dwarfs(const LaunchSize& other) const {
    constexpr int factor = 4;
    return work_items >= factor * other.work_items ||
           (memory > 0 && memory >= factor * other.memory);
  }
  void widen_to(const LaunchSize& other) {
    *this = {std::max(work_items, other.work_items), std::max(memory, other.memory)};
  }
};

struct Launch {
  // The device itself sets these two, by the last command before the kernel and the last after it.
  std::uint32_t has_begun = 0;
  std::uint32_t has_ended = 0;
  bool lacks_outputs = false;            // the driver has refused a command after the kernel
  bool may_have_unseen_handles = false;  // which an extension's function has made
  bool may_have_unseen_stores = false;   // so unwritten bytes of an argument count as written
  bool is_stuck = false;                 // set by clprobe, when it has ended the program
  bool feeds = false;                    // a later one of its command buffer
  bool has_mixed_outputs = false;        // other commands of its command buffer have a part in them
  Reason reason = Reason::first;
  Gap gap = Gap::none;
  LateError late_error;  // the first that a call has returned while the launch had not ended
  Place place;
  std::uint64_t program = 0;
  std::uint64_t position = 0;     // among all that are recorded
  std::uint64_t number = 0;       // among the kernel's launches in its process, from 1
  std::uint64_t made = 1;         // this launch, and the unrecorded ones that it stands for
  std::uint64_t nanoseconds = 0;  // that those have taken on the device
  // The numbers of those that the program has enqueued since the wait that `waits` counts.
  std::uint64_t waits = UINT64_MAX;
  std::uint64_t first_unawaited = 0;
  std::uint64_t last_unawaited = 0;
  // The file ends with a Span for each allocation of shared memory in the process, in order.
  std::uint64_t allocations = 0;
  std::uint64_t file_size = 0;
  LaunchSize size;
  Name<1024> kernel;
  std::uint32_t dimensions = 0;
  std::uint32_t arguments = 0;
  std::array<std::uint64_t, 3> global{};
  std::array<std::uint64_t, 3> local{};  // zeros if the driver chooses
  std::array<std::uint64_t, 3> offset{};
};

struct Span {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

// In a command buffer, the earlier launch that leaves an argument's bytes.
struct Feeder {
  std::uint64_t position = 0;
  std::size_t argument = 0;
};

struct Argument {
  enum class Kind : std::uint32_t { value, no_value, buffer, image, sampler, alias };

  Kind kind = Kind::value;
  std::uint32_t earlier = 0;  // the argument that an alias repeats
  std::uint64_t size = 0;
  std::uint64_t offset = 0;  // in its memory, at which the kernel gets it
  std::uint64_t reach = 0;   // from there, if it is a buffer that has only part of that memory
  // Another argument has its bytes too, and a replay cannot: one of the two is an image, or they
  // are separate buffers over the same memory of the host.
  bool has_other_view = false;
  std::optional<Feeder> feeder;
  std::uint64_t flags = 0;  // of its memory, with those that it inherits
  // Where its bytes are in the file. What the kernel cannot change has only one copy.
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  // An image's type, order and channel type, or a sampler's normalizing, addressing and filter.
  std::array<std::uint32_t, 3> modes{};
  std::array<std::size_t, 3> region{};
  std::array<Span, 8> unwritten{};  // the first few parts of a buffer that nothing has stored to
};

struct Board {
  std::uint64_t launch_limit = 0;  // in bytes
  bool is_closed = false;          // the command has ended, and the recording is being read
  std::array<ChosenLaunches, 16> chosen;
  std::atomic<std::uint64_t> waits;  // for commands, that have succeeded
  std::atomic<std::uint64_t> bytes_recorded;
  std::atomic<std::uint64_t> launches_recorded;
  std::atomic<std::uint64_t> threads_seen;
  std::atomic<std::uint64_t> spares_taken;
  std::atomic<bool> has_loaded_binary;
  std::atomic<std::uint64_t> builds_failed;
  Profile profile;
  HostRecord host;
  Coverage coverage;
  std::array<Thread, 256> threads;  // which later ones take over
  Failures failures;
  std::array<Launch, 64> spares;  // for launches with a gap, when there is no room for a file
};

}  // namespace clprobe::recording
