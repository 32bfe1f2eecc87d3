#pragma once

#include "recorder/examination.hpp"
#include "recorder/kernels.hpp"

// The calls of the program that return an error. Any thread may call these.
namespace clprobe::recorder {

// Until the launch has ended, it hears of errors that a device may report late.
void expect_end_of(recording::Launch& launch);

recording::Progress progress_of(std::string_view call);
// For a call that has succeeded.
void note_progress(recording::Progress progress);

// The kernel is the one among the call's arguments, or null.
void note_failure(const recording::CallName& call, cl_kernel kernel, Examination& examination,
                  bool has_released_handle);

}  // namespace clprobe::recorder
