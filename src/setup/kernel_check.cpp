#include "setup/kernel_check.hpp"

#include <algorithm>

#include "runner/parallel.hpp"
#include "setup/cures.hpp"
#include "setup/known_messages.hpp"
#include "setup/verdicts.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

std::string advice_for_step(const std::string& step) {
  if (step == "context")
    return "Check that the device is switched on, and that no other program holds it.";
  if (step == "build")
    return "Reinstall or update the driver: its compiler does not work on this machine.";
  if (step == "exit" || step == "release")
    return "Update the driver. Until then, save results before exiting.";
  return "Reinstall or update the driver.";
}

std::string known_meaning(const Result& failure) {
  return explain_message(failure.summary + "\n" + failure.log);
}

// What lies behind a failure of the smoke test, if that can be told.
std::optional<Problem> diagnosis(const Target& target, const Result& failure) {
  // Trying again would cost another time-out.
  if (failure.outcome != Outcome::timeout) {
    if (auto problem = unusable_cache(target)) {
      problem->summary += ", so " + failure.summary;
      return problem;
    }
  }
  auto known = known_meaning(failure);
  if (known.empty()) return std::nullopt;
  return Problem{failure.summary, std::move(known), failure.severity};
}

Result check_kernel(Target target, const DeviceReport& device) {
  const Check check{"setup.kernel", "a trivial kernel builds and runs",
                    text::format("[{}] {} ({})", device.number, device.name, device.platform)};
  if (const auto* compiler = field(device.info, "CL_DEVICE_COMPILER_AVAILABLE");
      compiler != nullptr && *compiler == Value(false)) {
    return check.failed({"it has no compiler, so it runs only programs that were built elsewhere",
                         "Build kernels with the vendor's own tools.", Severity::note});
  }
  target.open.uncached = true;
  Probe probe;
  probe.id = smoke_test_id;
  probe.isolation = Isolation::ends_process;
  const auto result = Examiner(target).run(probe, {.id = probe.id}).result;
  if (result.outcome == Outcome::ok)
    return check.passed("a kernel builds, runs and gives the right result");
  if (!result.failed())
    return check.failed({"no kernel could be tried: " + result.reason, advice_for_step("")});
  const auto problem =
      diagnosis(target, result).value_or(Problem{result.summary, advice_for_step(result.step)});
  return check.failed({problem.summary, problem.advice}, result);
}

}  // namespace

void check_kernels(Survey& survey, std::size_t jobs) {
  auto& report = survey.report;
  Verdicts verdicts(survey.targets.size());
  try {
    in_parallel(verdicts.size(), jobs, [&](std::size_t i) {
      verdicts[i] = check_kernel(survey.targets[i], report.devices[i]);
    });
  } catch (const Interrupted&) {
    report.complete = false;
  }
  std::erase_if(verdicts, [](const Result& verdict) { return verdict.id.empty(); });
  append(report.setup, std::move(verdicts));
}

bool works_only_from_cache(const std::vector<Result>& results, Target target) {
  const auto is_passed_smoke_test = [](const Result& result) {
    return result.id == smoke_test_id && result.outcome == Outcome::ok;
  };
  const auto points_to_the_machine = [](const Result& result) {
    return result.failed() && !known_meaning(result).empty();
  };
  if (std::none_of(results.begin(), results.end(), is_passed_smoke_test) ||
      std::none_of(results.begin(), results.end(), points_to_the_machine)) {
    return false;
  }
  target.open.uncached = true;
  try {
    return !Examiner(std::move(target)).is_healthy();
  } catch (const Interrupted&) {
    return false;
  }
}

void explain_smoke_failures(DeviceReport& device, const Target& target) {
  for (auto& result : device.results) {
    if (!result.failed() || area_of(result.id) != area_of(smoke_test_id)) continue;
    try {
      const auto problem = diagnosis(target, result);
      if (!problem) continue;
      result.summary = problem->summary;
      result.advice = problem->advice;
      result.severity = problem->severity;
    } catch (const Interrupted&) {
      return;
    }
  }
}

}  // namespace clprobe
