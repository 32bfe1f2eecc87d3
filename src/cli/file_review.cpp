#include "cli/file_review.hpp"

#include <functional>

#include "cli/leads.hpp"
#include "experiment/build_trials.hpp"
#include "experiment/judge.hpp"

namespace clprobe {
namespace {

using FileCheck = launch::KernelTest::Check;

Result* result_on(DeviceReport& device, const std::string& id) {
  const auto found = std::find_if(device.results.begin(), device.results.end(),
                                  [&](const Result& result) { return result.id == id; });
  return found != device.results.end() ? &*found : nullptr;
}

// What the experiments on one test have to fill in on one device.
struct Case {
  const Probe* probe = nullptr;  // that launches it
  std::size_t device = 0;
  Result* failure = nullptr;  // of that probe
  Result* agreement = nullptr;
  Result* recording = nullptr;
};

std::vector<Case> cases_in(std::vector<DeviceReport>& devices, const Catalog& catalog,
                           bool explains_failures) {
  std::vector<Case> cases;
  for (const auto& probe : catalog.probes()) {
    if (!probe.test || probe.test->check != FileCheck::launch) continue;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      auto* launched = result_on(devices[i], probe.id);
      const bool can_be_explained =
          launched != nullptr && launched->failed() && launched->outcome != Outcome::timeout &&
          launched->severity > Severity::note && explains_failures && !probe.test->launch.must_fail;
      const auto open_result = [&](const std::string& name) {
        auto* result = result_on(devices[i], probe.id + "." + name);
        return result != nullptr &&
                       (result->outcome == Outcome::ok || result->outcome == Outcome::crashed ||
                        result->outcome == Outcome::odd ||
                        (can_be_explained && result->blocked_by == probe.id))
                   ? result
                   : nullptr;
      };
      const Case one{&probe, i, can_be_explained ? launched : nullptr, open_result("agrees"),
                     open_result("recorded")};
      if (one.failure != nullptr || one.agreement != nullptr || one.recording != nullptr)
        cases.push_back(one);
    }
  }
  return cases;
}

// A hang would only take as long again.
std::vector<Case> failed_builds_in(std::vector<DeviceReport>& devices, const Catalog& catalog) {
  std::vector<Case> cases;
  for (const auto& probe : catalog.probes()) {
    if (!probe.test || probe.test->check > FileCheck::build_and_describe) continue;
    const auto& program = *probe.test->program;
    if (program.build_must_fail || program.program.is_binary) continue;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      auto* built = result_on(devices[i], probe.id);
      if (built != nullptr && built->failed() && built->outcome != Outcome::timeout &&
          built->call == "clBuildProgram")
        cases.push_back({&probe, i, built});
    }
  }
  return cases;
}

void explain_build(Result& failure, const Result& judged) {
  failure.summary += ". " + judged.summary;
  failure.checks = judged.checks;
  failure.blame = judged.blame;
  failure.mistake = judged.mistake;
  failure.advice = judged.advice;
  failure.advice_tested = judged.advice_tested;
  failure.workarounds = judged.workarounds;
}

void replace(Result* old, Result result, const Catalog& catalog) {
  if (old == nullptr) return;
  const auto& probe = *catalog.find(old->id);
  result.id = probe.id;
  result.file = probe.file;
  result.purpose = probe.summary;
  result.severity = std::min(result.severity, Severity::hazard);
  result.launches = {{"made", 1U},
                     {"judged", result.outcome == Outcome::skipped ? 0U : 1U},
                     {"sizes", Values{experiment::sizes_of(probe.test->launch)}}};
  *old = std::move(result);
}

// The test's own complaint stays, and gets its cause.
void explain(Result& failure, const Result& judged) {
  failure.checks = judged.checks;
  failure.blame =
      judged.failed() && judged.severity > Severity::note ? judged.blame : Blame::unknown;
  if (failure.blame != Blame::program) return;
  failure.mistake = judged.mistake;
  failure.summary += ". The kernel has a mistake: " + judged.summary;
  failure.advice = judged.advice;
  failure.advice_tested = false;
  failure.workarounds.clear();
}

class FileReview {
 public:
  FileReview(Probing& probing, const Catalog& catalog)
      : probing_(probing), catalog_(catalog), devices_(probing.survey.report.devices) {}

  // True if any run has failed, or any result.
  bool run_experiments(const SurveySettings& settings) {
    const auto cases = cases_in(devices_, catalog_, probing_.settings.confirm);
    const auto builds =
        probing_.settings.confirm ? failed_builds_in(devices_, catalog_) : std::vector<Case>();
    if (cases.empty() && builds.empty()) return false;
    // A launch alone shows nothing, so an interrupt must leave no such result behind.
    for (const auto& one : cases) {
      for (auto* result : {one.agreement, one.recording})
        replace(result, {.outcome = Outcome::skipped, .reason = "the run was interrupted"},
                catalog_);
    }
    experiment::Replayer replayer(experiment::devices_in(probing_.survey), settings,
                                  probing_.settings.devices);
    replayer.open_for([&] {
      for (const auto& one : builds) {
        probing_.show_progress("Checking " + one.probe->id);
        explain_build(
            *one.failure,
            experiment::judge_build(replayer, *one.probe->test->program, one.device).result);
      }
      for (const auto& one : cases) judge(replayer, one);
    });
    return replayer.has_seen_failure() ||
           std::any_of(devices_.begin(), devices_.end(), [](const DeviceReport& device) {
             return std::any_of(device.results.begin(), device.results.end(),
                                std::mem_fn(&Result::failed));
           });
  }

  void point_to_battery(std::size_t device) {
    std::vector<FailingKernel> failing;
    for (auto& result : devices_[device].results) {
      if (!result.failed() || result.severity == Severity::note || result.blame == Blame::program)
        continue;
      const auto& test = catalog_.find(result.id)->test;
      if (!test || (test->launch.kernel.empty() && result.outcome != Outcome::crashed)) continue;
      const FailingKernel kernel{&result, test->program, test->launch.kernel};
      failing.push_back(against_driver_.contains(&result)
                            ? with_evidence(kernel, against_driver_[&result])
                            : with_evidence(kernel, probing_.file_evidence[{device, result.id}]));
    }
    point_to_probes(failing, probing_.survey.targets[device], probing_.settings);
  }

 private:
  void judge(experiment::Replayer& replayer, const Case& one) {
    using Kind = experiment::Ruling::Kind;
    const auto& id = one.probe->id;
    const auto& test = *one.probe->test;
    probing_.show_progress("Checking " + id);
    const bool has_hung = std::any_of(devices_.begin(), devices_.end(), [&](const auto& device) {
      return device.result(id) != nullptr && device.result(id)->outcome == Outcome::timeout;
    });
    auto& program =
        programs_.try_emplace({one.device, test.program.get()}, test.program, replayer, one.device)
            .first->second;
    const experiment::Judged judged(replayer, program, test.launch, {.may_hang = has_hung});
    auto result = judged.result();
    if (one.failure != nullptr) explain(*one.failure, result);
    if (judged.ruling().kind == Kind::driver_is_wrong)
      against_driver_[one.agreement] = judged.evidence();
    // That device has a result of its own.
    if (judged.ruling().kind == Kind::other_is_wrong)
      result = {.observed = result.summary, .checks = result.checks};
    replace(one.agreement, std::move(result), catalog_);
    auto of_recording = judged.result_of_recording();
    if (of_recording.mistake && one.agreement != nullptr) of_recording.cause = one.agreement->id;
    replace(one.recording, std::move(of_recording), catalog_);
  }

  Probing& probing_;
  const Catalog& catalog_;
  std::vector<DeviceReport>& devices_;
  std::map<std::pair<std::size_t, const launch::TestProgram*>, experiment::Program> programs_;
  std::map<const Result*, experiment::Evidence> against_driver_;
};

}  // namespace

void review_files(Probing& probing, const Catalog& catalog, const SurveySettings& settings) {
  auto& survey = probing.survey;
  auto before = survey.report.devices;
  FileReview review(probing, catalog);
  if (review.run_experiments(settings) && avoid_damaged_cache(survey)) {
    survey.report.devices = std::move(before);
    return review_files(probing, catalog, settings);
  }
  for (std::size_t i = 0; i < probing.survey.targets.size() && probing.settings.confirm; ++i)
    review.point_to_battery(i);
}

}  // namespace clprobe
