#pragma once

#include <string>

#include "model/report.hpp"
#include "text/strings.hpp"

// Phrases that all formats for people share. None of them is escaped.
namespace clprobe {

std::string capitals(Severity severity);

// Its name, platform, driver version and OpenCL version.
std::string device_title(const DeviceReport& device);

// "498 ok, 2 violations, 1 hazard, 31 skipped". Failures count by cause, the others by probe.
std::string tally_of(const DeviceReport& device);

// How many more probes share the cause or are blocked by it, and whether it is flaky. Often "".
std::string remarks_on(const DeviceReport& device, const Oddity& oddity);

text::Strings facts_in_words(const Fields& facts);

}  // namespace clprobe
