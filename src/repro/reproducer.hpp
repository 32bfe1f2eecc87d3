#pragma once

#include <chrono>
#include <string>

#include "model/report.hpp"
#include "model/trace.hpp"
#include "repro/c_statements.hpp"

namespace clprobe {

// What a C compiler needs to link a program for this device.
const char* link_option_for(const DeviceReport& device);

// A comment that says what was seen, and where.
std::string reproducer_heading(const DeviceReport& device, const Result& result, const char* usage);

// A standalone C99 program that does what the trace records, which led to `result` on `device`.
// That of a hang says so and ends after `timeout`. Throws NotExpressible.
std::string render_reproducer(const trace::Trace& steps, const DeviceReport& device,
                              const Result& result, std::chrono::milliseconds timeout);

}  // namespace clprobe
