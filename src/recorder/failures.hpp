#pragma once

#include "recorder/kernels.hpp"

// The calls of the program that return an error. Any thread may call these.
namespace clprobe::recorder {

// Until the launch has ended, it hears of errors that a device may report late.
void expect_end_of(recording::Launch& launch);

// Either explains the failure that this thread notes next, if the arguments show a mistake.
void examine_launch(Driver& driver, cl_command_queue queue, cl_kernel kernel, const Range& range,
                    cl_int status);
void examine_buffer(Driver& driver, cl_context context, std::size_t size);

// The kernel is the one among the call's arguments, or null.
void note_failure(const recording::CallName& call, cl_int status, cl_kernel kernel);

}  // namespace clprobe::recorder
