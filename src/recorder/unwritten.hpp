#pragma once

#include "recorder/driver.hpp"

// Which bytes of the program's buffers nothing has stored to yet. They can get a kernel accused, so
// whatever may have been written counts as written. Any thread may call these.
namespace clprobe::recorder {

inline constexpr recording::Span whole_memory{0, UINT64_MAX};

// For each new memory object. It counts as written, unless it is part of a buffer.
void note_new_memory(Driver& driver, cl_mem memory);
// For a new buffer without properties.
void note_buffer_flags(cl_mem buffer, cl_mem_flags flags, std::size_t size);
// Before the command is enqueued.
void note_store(cl_command_queue queue, cl_mem memory, recording::Span span = whole_memory);
// As note_store(), for an argument of a recorded launch. It first fills in the argument's
// `unwritten`, which is emptied again if a later store may overtake the launch.
void note_recorded_use(cl_command_queue queue, bool is_in_order, cl_mem memory,
                       const recording::Launch& launch, recording::Argument& argument);
// From now on the program may store in ways that the recorder does not see.
void give_up_on_unwritten();
bool has_given_up_on_unwritten();

}  // namespace clprobe::recorder
