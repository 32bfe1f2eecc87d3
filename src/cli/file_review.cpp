#include "cli/file_review.hpp"

#include "cli/leads.hpp"
#include "replay/judge.hpp"

namespace clprobe {
namespace {

using FileCheck = launch::KernelTest::Check;

Result* result_on(DeviceReport& device, const std::string& id) {
  const auto found = std::find_if(device.results.begin(), device.results.end(),
                                  [&](const Result& result) { return result.id == id; });
  return found != device.results.end() ? &*found : nullptr;
}

Result agreement_of(replay::Replays& replays, std::size_t device, const Probe& probe) {
  auto [kind, result, right] = judge(replays, device, nullptr);
  // That device has a result of its own.
  if (kind == replay::Judgement::Kind::other_is_wrong) result = {.observed = result.summary};
  result.id = probe.id;
  result.file = probe.file;
  result.purpose = probe.summary;
  result.severity = std::min(result.severity, Severity::hazard);
  return std::move(result);
}

void compare_across_devices(Probing& probing, const Catalog& catalog,
                            const SurveySettings& settings) {
  auto& devices = probing.survey.report.devices;
  std::map<const Probe*, std::vector<std::size_t>> wanted;
  for (const auto& probe : catalog.probes()) {
    for (std::size_t i = 0;
         probe.test && probe.test->check == FileCheck::capture && i < devices.size(); ++i) {
      const auto* result = devices[i].result(probe.id);
      if (result != nullptr && result->outcome == Outcome::ok) wanted[&probe].push_back(i);
    }
  }
  if (wanted.empty()) return;
  // A launch alone shows nothing, so an interrupt must leave no such result behind.
  for (const auto& [probe, positions] : wanted) {
    for (const auto i : positions)
      *result_on(devices[i], probe->id) = {
          .id = probe->id, .outcome = Outcome::skipped, .reason = "the run was interrupted"};
  }
  replay::Replayer replayer(replay::witnesses_in(probing.survey), settings,
                            probing.settings.devices);
  replayer.open_for([&] {
    for (const auto& [probe, positions] : wanted) {
      probing.show_progress("Comparing " + probe->id);
      const bool has_hung = std::any_of(
          devices.begin(), devices.end(), [&, id = probe->after.front()](const auto& device) {
            return device.result(id) != nullptr && device.result(id)->outcome == Outcome::timeout;
          });
      replay::Replays replays(replayer, {probe->test->program, probe->test->launch, has_hung});
      for (const auto i : positions)
        *result_on(devices[i], probe->id) = agreement_of(replays, i, *probe);
    }
  });
}

}  // namespace

void review_files(Probing& probing, const Catalog& catalog, const SurveySettings& settings) {
  compare_across_devices(probing, catalog, settings);
  auto& devices = probing.survey.report.devices;
  for (std::size_t i = 0; i < devices.size() && probing.settings.confirm; ++i) {
    std::vector<FailingKernel> failing;
    for (auto& result : devices[i].results) {
      if (!result.failed() || result.severity == Severity::note) continue;
      const auto& test = catalog.find(result.id)->test;
      if (test && (!test->launch.kernel.empty() || result.outcome == Outcome::crashed))
        failing.push_back(with_evidence({&result, test->program, test->launch.kernel},
                                        probing.file_evidence[{i, result.id}]));
    }
    point_to_probes(failing, probing.survey.targets[i], probing.settings);
  }
}

}  // namespace clprobe
