#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

// The files that the recorder leaves in its own folder. Only the clprobe that holds this recorder
// reads them, so they are plain structs with no version.
namespace clprobe::recording {

// The libraries of the real drivers, one on each line.
inline constexpr const char* drivers_file = "/drivers";
// A Board, which all the command's processes map.
inline constexpr const char* board_file = "/board";
// After its number: a Launch, its Arguments, and the bytes that they point to.
inline constexpr const char* launch_suffix = ".launch";
// After its hash: 's' for source or 'b' for binary, then the working folder, the options and the
// content, with a zero byte between each two.
inline constexpr const char* program_suffix = ".program";

inline constexpr std::size_t launches_of_a_kernel = 3;
// How many times the limit of one launch all may take together.
inline constexpr std::uint64_t launches_in_total_limit = 16;

template <std::size_t Room>
struct Name {
  std::array<char, Room> letters{};

  Name() = default;
  explicit Name(std::string_view text) { text.copy(letters.data(), Room - 1); }
  std::string_view view() const {
    return {letters.begin(), std::find(letters.begin(), letters.end(), '\0')};
  }
};
using CallName = Name<48>;
using ShortName = Name<80>;

// Positions: of the driver in drivers_file, and of a platform and a device as they are listed.
struct Place {
  std::uint32_t driver = 0;
  std::uint32_t platform = 0;
  std::uint32_t device = 0;
};

// What a thread of the program is doing, or did last.
struct alignas(64) Thread {
  std::uint64_t process = 0;
  std::uint64_t calls = 0;
  std::uint32_t depth = 0;  // 0 between calls
  Place place;
  CallName call;
  ShortName kernel;  // that it has launched last
};

struct FailedCall {
  CallName call;
  ShortName kernel;
  std::int32_t status = 0;
  Place place;
  std::atomic<std::uint64_t> count;
};

struct Board {
  std::uint64_t launch_limit = 0;  // in bytes
  std::atomic<std::uint64_t> bytes_recorded;
  std::atomic<std::uint64_t> launches_recorded;
  std::atomic<std::uint64_t> threads_seen;
  std::atomic<std::uint64_t> failures_seen;
  std::array<Thread, 256> threads;  // which later ones take over
  std::array<FailedCall, 64> failures;
};

// Why a launch has no snapshot.
enum class Gap : std::uint32_t {
  none,
  too_large,
  total_reached,
  no_room,
  unreadable,
  svm,
  unknown_argument,
  unknown_memory,
  overlap,
  no_program,
};

struct LateError {
  CallName call;
  std::int32_t status = 0;
};

struct Launch {
  // The device itself sets these two, by the last command before the kernel and the last after it.
  std::uint32_t has_begun = 0;
  std::uint32_t has_ended = 0;
  Gap gap = Gap::none;
  LateError late_error;  // the first that a call has returned while the launch had not ended
  Place place;
  std::uint64_t program = 0;
  std::uint64_t number = 0;       // among the kernel's launches in its process, from 1
  std::uint64_t memory_size = 0;  // of its arguments
  Name<1024> kernel;
  std::uint32_t dimensions = 0;
  std::uint32_t arguments = 0;
  std::array<std::uint64_t, 3> global{};
  std::array<std::uint64_t, 3> local{};  // zeros if the driver chooses
  std::array<std::uint64_t, 3> offset{};
};

struct Argument {
  enum class Kind : std::uint32_t { value, no_value, buffer, image, sampler, alias };

  Kind kind = Kind::value;
  std::uint32_t earlier = 0;  // the argument that an alias repeats
  std::uint64_t size = 0;
  std::uint64_t flags = 0;  // of its memory, with those that it inherits
  // Where its bytes are in the file. What the kernel cannot change has only one copy.
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  // An image's type, order and channel type, or a sampler's normalizing, addressing and filter.
  std::array<std::uint32_t, 3> modes{};
  std::array<std::size_t, 3> region{};
};

}  // namespace clprobe::recording
