#pragma once

#include <atomic>
#include <cstdint>

namespace clprobe::recording {

// After the id of a process that has used its ICD loader. Only Windows needs such a file.
inline constexpr const char* user_suffix = ".user";

// How far the recorder has got on Windows, where it has to be put into each process.
struct Coverage {
  bool hides_unlisted_drivers = false;  // set by clprobe
  std::atomic<std::uint32_t> children_started;
  std::atomic<std::uint32_t> processes_entered;
  std::atomic<bool> has_foreign_child;  // of another architecture
  std::atomic<bool> has_elevated_child;
  std::atomic<bool> has_bypassed_loader;  // a process has got to a driver in another way
  std::atomic<bool> has_come_late;        // after a process had loaded a driver
  std::atomic<bool> has_unwatched_target;
};

}  // namespace clprobe::recording
