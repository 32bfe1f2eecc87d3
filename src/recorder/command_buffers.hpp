#pragma once

#include "recorder/snapshot.hpp"

// A command buffer runs as the program has made it, so snapshots can be taken only around all of
// it. A launch that takes what an earlier one has left names that as its feeder, and clprobe gets
// its inputs by replaying the feeder. Any thread may call these.
namespace clprobe::recorder {

// It starts with the commands of the original, if there is one.
void note_command_buffer(CommandBuffer buffer, cl_command_queue queue,
                         CommandBuffer original = nullptr);
// Null for one that is not known.
cl_command_queue queue_of(CommandBuffer buffer);

// After these, its launches or those of all command buffers are only counted.
void stop_following(CommandBuffer buffer);
void note_unknown_commands();

void note_kernel_command(CommandBuffer buffer, cl_kernel kernel, const Range& range);
// For a copy or a fill, whose target is among the three parameters that follow the queue.
void note_transfer_command(Driver& driver, CommandBuffer buffer, const std::array<Word, 3>& words);

// With no queue it runs in its own.
cl_int run_command_buffer(Driver& driver, CommandBuffer buffer, cl_command_queue queue,
                          const Events& events, const Enqueue& enqueue);

}  // namespace clprobe::recorder
