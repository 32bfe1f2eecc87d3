#pragma once

#include <string>

#include "model/report.hpp"
#include "model/trace.hpp"
#include "render/c_statements.hpp"

namespace clprobe {

// A standalone C99 program that does what the trace records, which led to `result` on `device`.
// Throws NotExpressible.
std::string render_reproducer(const trace::Trace& steps, const DeviceReport& device,
                              const Result& result);

}  // namespace clprobe
