#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report.hpp"
#include "text/strings.hpp"

// Phrases that all formats for people share. None of them is escaped.
namespace clprobe {

struct Labelled {
  std::string label;
  std::string text;
};

inline constexpr std::string_view no_device_found = "No OpenCL device was found.";
inline constexpr std::string_view run_interrupted =
    "The run was interrupted, so this report is incomplete.";

std::string capitals(std::string_view word);
std::string capitals(Severity severity);

// "a, b, c and 4 more".
std::string first_few(const text::Strings& names, std::size_t most);

// Its name, platform, driver version and OpenCL version.
std::string device_title(const DeviceReport& device);
// The same after its number, as in "[1] ".
std::string numbered_title(const DeviceReport& device);

// "clprobe 1.0.0 (commit 0123456789ab)".
std::string tool_in_words(const Fields& tool);
// The same, and the system that it ran on.
std::string origin_of(const Report& report);

// "498 ok, 2 violations, 1 hazard, 31 skipped". Failures count by cause, the others by probe.
std::string tally_of(const DeviceReport& device);

// The probes that no oddity blocks, but something else, with the reasons. Mostly "".
std::string other_blocks_of(const DeviceReport& device);

// The severity of a failure, or else the outcome.
std::string_view state_of(const Result& result);

// "Workaround (tested here)" or "Suggestion (not tested)".
const char* advice_label(std::optional<bool> is_tested);
// "flaky: 2 of 5 runs" and the like. Mostly "".
std::string repeatability_remark(const Result& result);

// All that a result says, but for its id, state, summary, link and log. A text may have lines.
std::vector<Labelled> evidence_of(const Result& result);

}  // namespace clprobe
