#pragma once

#include <atomic>
#include <chrono>

#include "recorder/names.hpp"

// The part of the Board that tells of the calls which have failed.
namespace clprobe::recording {

// How far a call takes a program. A failure is overcome when a later call that takes it at least as
// far succeeds.
enum class Progress : std::uint8_t { none, choice, work, launch };

// What the arguments of a failed call show.
struct Diagnosis {
  enum class Kind : std::uint32_t {
    open,       // not every condition could be checked
    valid,      // every condition holds
    suspected,  // `condition` may be why
    broken,     // `condition` does not hold
  };

  Kind kind = Kind::open;
  std::uint32_t condition = 0;  // a row of conditions.hpp
  std::array<std::uint64_t, 6> numbers{};
  std::array<Name<120>, 3> names;
  // In bytes, if memory may have run out.
  std::uint64_t memory_wanted = 0;
  std::uint64_t memory_in_use = 0;
  std::uint64_t device_memory = 0;

  bool has_condition() const { return kind >= Kind::suspected; }
};

// The failures of one call that are alike, and the details of the last.
struct FailedCall {
  CallName call;
  ShortName kernel;
  std::int32_t status = 0;
  Place place;
  Diagnosis diagnosis;
  Progress overcome_by = Progress::none;  // with none, no program dies of it
  bool may_be_late = false;          // it may tell of a kernel that has brought the device down
  bool has_released_handle = false;  // among its arguments, or among those of its kernel
  std::int32_t process = 0;
  bool has_process_succeeded = false;
  std::chrono::steady_clock::time_point time;
  std::uint64_t number = 0;  // among all failures, from 1
  std::uint64_t count = 0;
};

struct Failures {
  std::atomic<std::uint64_t> seen;
  std::atomic<std::uint64_t> places_taken;
  // By Progress: how many there had been when such a call last succeeded.
  std::array<std::atomic<std::uint64_t>, 4> seen_before;
  // That the program has asked for and got. Any device counts as the default type too.
  std::atomic<std::uint64_t> device_types_found;
  std::array<FailedCall, 128> calls;  // later ones take over the last
};

}  // namespace clprobe::recording
