#include "cli/gating.hpp"

#include "battery.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/saved_reports.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "render/difference_wording.hpp"

namespace clprobe {

Gates::Gates(const Arguments& arguments, const std::function<void(Report&)>& narrow)
    : arguments_(arguments) {
  for (const auto& typed : arguments.requirements)
    requirements_.push_back(parse_requirement(typed));
  if (!arguments.accept.empty()) accepted_ = load_accepted(arguments.accept);
  if (const auto& file = arguments.write_accept; !file.empty()) {
    check_writable(file);
    if (os::file_size(file) > 0) to_update_ = load_accepted(file);
  }
  if (!arguments.baseline.empty()) {
    auto before = load_baseline(arguments.baseline);
    if (narrow) narrow(before);
    baseline_.emplace(Comparison::Kind::baseline, os::file_name(arguments.baseline),
                      std::move(before));
  }
  exit_when_out_of_memory("");
}

bool Gates::judges_results() const {
  return baseline_ || accepted_ || !requirements_.empty() || !arguments_.fail_on.empty();
}

bool Gates::are_any() const { return judges_results() || !arguments_.write_accept.empty(); }

void Gates::check_baseline_covers(const DeviceReport& device, const std::string& origin) const {
  if (baseline_) check_overlap(arguments_.baseline, baseline_->before(), device, origin);
}

IsAccepted Gates::acceptance() const {
  if (!accepted_) return {};
  return [this](const std::string& id) { return accepted_->lists(id); };
}

Material Gates::material_for(const std::string& origin, const Report& report) {
  Material material{.report = &report, .is_accepted = acceptance()};
  if (baseline_) {
    baseline_->add(report.label.empty() ? os::file_name(origin) : report.label, report,
                   acceptance());
    material.comparison = &baseline_->comparison();
  }
  return material;
}

text::Strings Gates::reasons_to_fail(const Report& report) const {
  text::Strings reasons;
  const auto add = [&](const text::Strings& more) {
    reasons.insert(reasons.end(), more.begin(), more.end());
  };
  const auto& fail_on = arguments_.fail_on;
  // --write-accept alone has just listed the kernels that were not judged.
  const IsAccepted all = [](const std::string& /*id*/) { return true; };
  if (are_any()) add(program_gate(report, judges_results() ? acceptance() : all));
  if (accepted_ || !fail_on.empty()) add(untested_gate(report));
  if (!fail_on.empty()) {
    add(severity_gate(report, fail_on == "hazard" ? Severity::hazard : Severity::violation,
                      least_impact(arguments_)));
  }
  if (accepted_) add(accepted_->gate(report));
  for (const auto& requirement : requirements_) add(requirement_gate(report, requirement));
  if (baseline_ && baseline_->comparison().fails_baseline())
    reasons.push_back(headline_of(baseline_->comparison()));
  return reasons;
}

void Gates::write_accepted(const Report& report) const {
  const auto& file = arguments_.write_accept;
  if (const auto why = why_unfit_as_baseline(report); !why.empty()) {
    const auto refusal = file + " was not written, because of this report: " + why;
    // That is the program's doing and not bad input, so it fails the gate.
    if (missed_launches(report) != nullptr) return complain(refusal);
    throw InputError(refusal);
  }
  const auto battery = probes::battery();
  os::replace_file(file, to_update_.updated_for(report, [&](const std::string& id) {
    const auto* probe = battery.find(id);
    return probe != nullptr ? probe->summary : "";
  }));
}

ExitCode Gates::judge(const Report& report) const {
  if (!some_device_works(report)) {
    complain("no device could run a kernel");
    return ExitCode::no_device;
  }
  if (!arguments_.write_accept.empty()) write_accepted(report);
  for (const auto& remark : accepted_ ? accepted_->needless_entries(report) : text::Strings())
    complain(arguments_.accept + ": " + remark);
  const auto reasons = reasons_to_fail(report);
  for (const auto& reason : reasons) complain(reason);
  return reasons.empty() ? ExitCode::success : ExitCode::gate_failed;
}

}  // namespace clprobe
