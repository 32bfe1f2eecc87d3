#pragma once

#include <string>

#include "analysis/accepted.hpp"
#include "model/report.hpp"
#include "text/strings.hpp"

// All of these throw InputError, which names the file and the cause.
namespace clprobe {

Report load_report(const std::string& path);

// Also refuses a report against which a gate would check nothing.
Report load_baseline(const std::string& path);
// Throws InputError if the baseline at `path` has none of the probes of a device from `origin`.
void check_overlap(const std::string& path, const Report& baseline, const DeviceReport& device,
                   const std::string& origin);

AcceptedFailures load_accepted(const std::string& path);

// The files named, and the .json files in and below the folders named.
text::Strings report_files(const text::Strings& paths);

}  // namespace clprobe
