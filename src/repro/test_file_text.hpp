#pragma once

#include <string>

#include "model/report.hpp"
#include "model/trace.hpp"

namespace clprobe {

// A file for `clprobe run` with the one launch that led to `result`. Throws NotExpressible if the
// trace holds more than such a file can say.
std::string render_test_file(const trace::Trace& steps, const DeviceReport& device,
                             const Result& result);

}  // namespace clprobe
