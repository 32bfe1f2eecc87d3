#include "setup/kernel_check.hpp"

#include "runner/parallel.hpp"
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

Result check_kernel(const Target& target, const DeviceReport& device) {
  const Check check{"setup.kernel", "a trivial kernel builds and runs",
                    text::format("[{}] {} ({})", device.number, device.name, device.platform)};
  if (const auto* compiler = device.info.find("CL_DEVICE_COMPILER_AVAILABLE");
      compiler != nullptr && *compiler == Value(false)) {
    return check.failed({"it has no compiler, so it runs only programs that were built elsewhere",
                         "Build kernels with the vendor's own tools.", Severity::note});
  }
  Probe probe;
  probe.id = smoke_test_id;
  probe.isolation = Isolation::ends_process;
  const auto result = Examiner(target).run(probe, {.id = probe.id}).result;
  if (result.outcome == Outcome::ok)
    return check.passed("a kernel builds, runs and gives the right result");
  if (!result.failed())
    return check.failed({"no kernel could be tried: " + result.reason, advice_for_step("")});
  const auto known = explain_message(result.summary + "\n" + result.log);
  return check.failed({result.summary, known.empty() ? advice_for_step(result.step) : known},
                      result);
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

void explain_smoke_failures(DeviceReport& device) {
  for (auto& result : device.results) {
    if (!result.failed() || area_of(result.id) != area_of(smoke_test_id)) continue;
    auto known = explain_message(result.summary + "\n" + result.log);
    if (!known.empty()) result.advice = std::move(known);
  }
}

}  // namespace clprobe
