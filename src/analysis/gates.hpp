#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/report.hpp"
#include "text/strings.hpp"

// A gate returns one line for each reason why it fails, and so nothing if it passes.
namespace clprobe {

bool stops_all_kernels(const Result& result);
// Whether some device got through all of the smoke chain that was run.
bool some_device_works(const Report& report);

text::Strings severity_gate(const Report& report, Severity least, Impact least_impact);
// Fails for probes that something other than a finding has kept from running.
text::Strings untested_gate(const Report& report);

// Whether it stands for a kernel of the user's that had launches to judge, and was not judged.
bool is_unjudged_kernel(const Result& result);
using IsAccepted = std::function<bool(const std::string& id)>;
// Part of every gate. Fails for a watched program that has failed, for launches that were not seen,
// for each kernel that was not judged and is not accepted, and for a fuzz run without a kernel.
text::Strings program_gate(const Report& report, const IsAccepted& is_accepted = {});
// The failed check that says that `watch` has not seen the program's launches, or null.
const Result* missed_launches(const Report& report);

// Why a gate could learn nothing from this baseline, or "".
std::string why_unfit_as_baseline(const Report& baseline);
// Whether it has run one of the device's probes. The smoke test counts only if there is no other.
bool has_a_probe_of(const Report& baseline, const DeviceReport& device);

// "FACT", or a fact compared with a value by one of >=, <=, >, < and =.
struct Requirement {
  std::string text;
  std::string fact;
  std::string comparison;
  std::string value;
};

// Throws InputError.
Requirement parse_requirement(const std::string& typed);

// Every device must meet it. A fact that was not measured does not.
text::Strings requirement_gate(const Report& report, const Requirement& requirement);

}  // namespace clprobe
