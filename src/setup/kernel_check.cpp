#include "setup/kernel_check.hpp"

#include "os/parallel.hpp"
#include "probe/catalog.hpp"
#include "runner/verdict.hpp"
#include "setup/check.hpp"
#include "setup/circumstances.hpp"
#include "setup/cures.hpp"
#include "setup/known_messages.hpp"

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

std::string known_meaning(const Observation& seen) {
  if (!seen.failure) return "";
  return explain_message(seen.failure->message + "\n" +
                         (seen.log.empty() ? seen.output : seen.log));
}

// What lies behind a failure of the smoke test, if that can be told.
std::optional<Diagnosis> diagnosis(const Target& target, const Observation& seen) {
  // Trying again would cost another time-out.
  if (!seen.is(Failure::Kind::hang)) {
    if (auto problem = unusable_cache(target)) return Diagnosis{problem->summary, problem->advice};
  }
  auto known = known_meaning(seen);
  if (known.empty()) return std::nullopt;
  return Diagnosis{.advice = std::move(known)};
}

Result check_kernel(Target target, const DeviceReport& device, std::optional<Obstacle>& obstacle) {
  const Check check{"setup.kernel", "a trivial kernel builds and runs", subject_for(device)};
  if (const auto* compiler = field(device.info, "CL_DEVICE_COMPILER_AVAILABLE");
      compiler != nullptr && *compiler == Value(false)) {
    return check.failed({"it has no compiler, so it runs only programs that were built elsewhere",
                         "Build kernels with the vendor's own tools.", Severity::note});
  }
  target.open.device.uncached = true;
  const auto seen =
      ProcessWorker(target).run({.id = std::string(smoke_test_id), .then_exit = true});
  auto result = result_of(seen);
  if (result.outcome == Outcome::ok)
    return check.passed("a kernel builds, runs and gives the right result");
  obstacle = seen.obstacle;
  if (obstacle && (obstacle->limit || obstacle->kind == Obstacle::Kind::busy))
    return check.blocked(result);
  if (!result.failed())
    return check.failed({"no kernel could be tried: " + result.reason, advice_for_step("")});
  const auto [cause, advice] =
      diagnosis(target, seen).value_or(Diagnosis{.advice = advice_for_step(result.step)});
  return check.failed({(cause.empty() ? "" : cause + ", so ") + result.summary, advice}, result);
}

}  // namespace

void check_kernels(Survey& survey, std::size_t jobs) {
  auto& report = survey.report;
  Results results(survey.targets.size());
  std::vector<std::optional<Obstacle>> obstacles(results.size());
  try {
    os::in_parallel(results.size(), jobs, [&](std::size_t i) {
      results[i] = check_kernel(survey.targets[i], report.devices[i], obstacles[i]);
    });
  } catch (const Interrupted&) {
    report.complete = false;
  }
  std::erase_if(results, [](const Result& result) { return result.id.empty(); });
  append(report.setup, std::move(results));
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    if (const auto& obstacle = obstacles[i])
      report_obstacle(report.setup, *obstacle, report.devices[i]);
  }
}

bool points_to_machine(const Observation& seen) { return !known_meaning(seen).empty(); }

bool works_only_from_cache(const Plan& plan, const std::vector<Evidence>& evidence, Target target) {
  bool has_passed = false;
  bool is_suspected = false;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    for (const auto& run : evidence[i].runs) {
      has_passed |= plan[i].probe->id == smoke_test_id && run.seen.passed();
      is_suspected |= points_to_machine(run.seen);
    }
  }
  target.open.device.uncached = true;
  try {
    return has_passed && is_suspected &&
           ProcessWorker(std::move(target)).run({std::string(smoke_test_id)}).failure;
  } catch (const Interrupted&) {
    return false;
  }
}

void diagnose_smoke_failures(const Plan& plan, std::vector<Evidence>& evidence,
                             const Target& target) {
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (evidence[i].runs.empty() || area_of(plan[i].probe->id) != area_of(smoke_test_id)) continue;
    const auto seen = verdict(*plan[i].probe, evidence[i]).basis;
    try {
      if (seen.failure) evidence[i].diagnosis = diagnosis(target, seen);
    } catch (const Interrupted&) {
      return;
    }
  }
}

}  // namespace clprobe
