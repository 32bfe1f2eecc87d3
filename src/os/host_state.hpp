#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

// The state of a process that a driver can disturb, or be disturbed by.
namespace clprobe::os {

// What any of these throws on a system that has no such thing.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Gives the usual signals a handler, which does what they do by default.
void set_own_handlers();
// The names of the signals that have since lost it, or that this thread now blocks.
std::vector<std::string> signals_taken_over();

// While the action runs, children leave no exit status behind, as in many servers.
void with_children_ignored(const std::function<void()>& action);
// While the action runs, a timer keeps interrupting this thread's system calls, as a profiler does.
void with_interruptions(const std::function<void()>& action);

std::size_t open_descriptor_count();
// The files behind descriptors that were opened since the start, and that a new program would get.
std::vector<std::string> descriptors_left_to_children();

// Without what the allocator only holds in reserve.
std::uint64_t resident_bytes();

// Returns what the body returns, or else that the child crashed, exited or hangs. A child hangs if
// it uses no CPU time for seconds.
std::string in_forked_child(const std::function<std::string()>& body);

}  // namespace clprobe::os
