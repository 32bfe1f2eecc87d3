#pragma once

#include <atomic>

#include "recorder/names.hpp"

// What the board holds of the mistakes of the host.
namespace clprobe::recording {

enum class ObjectKind : std::uint8_t { context, queue, memory, sampler, program, kernel, event };

struct HostMistake {
  enum class Kind : std::uint8_t {
    source_changed,
    source_freed,
    target_touched,
    target_freed,
    target_handed_on,
    never_awaited,
    released_handle,
    released_twice,
    released_argument,  // of a kernel that is launched
    freed_argument,
  };

  Kind kind = Kind::source_changed;
  bool is_certain = true;
  ObjectKind object = ObjectKind::memory;
  CallName call;        // the transfer, or the one that has got the handle
  CallName noticed_in;  // for a transfer
  ShortName kernel;
  std::uint64_t size = 0;      // of a transfer
  std::uint64_t position = 0;  // of a byte in it, or of an argument
  Place place;
};

struct CountedMistake {
  HostMistake first;
  std::atomic<std::int64_t> count;
};

// Objects of one kind that a process has made all through its run, used briefly, and still holds.
struct Pile {
  ObjectKind kind = ObjectKind::memory;
  bool has_exited = false;  // so it will not release them after all
  bool is_kept = false;     // the program still has their handles
  std::int64_t count = 0;
  std::uint64_t bytes = 0;
  CallName maker;  // of most of them
  Place place;

  // A few large ones are enough to fill a device.
  bool is_large_enough() const { return count >= 64 || (count >= 16 && bytes >= 256U << 20U); }
  bool is_huge() const { return count >= 100000 || bytes >= 1U << 30U; }
};

struct HostRecord {
  std::atomic<std::uint64_t> mistakes_seen;
  std::atomic<std::uint64_t> piles_seen;
  std::atomic<std::int64_t> pending_transfers;
  std::array<CountedMistake, 32> mistakes;
  std::array<Pile, 32> piles;
};

}  // namespace clprobe::recording
