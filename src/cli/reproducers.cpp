#include "cli/reproducers.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "launch/file_probes.hpp"
#include "model/input_error.hpp"
#include "os/parallel.hpp"
#include "repro/reproducer.hpp"
#include "repro/test_file_text.hpp"
#include "runner/tasks.hpp"
#include "runner/verdict.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr int tries_at_a_flaky_failure = 5;

Target with_tracing(Target target) {
  target.open.tracing = true;
  return target;
}

// As a report would have it, with nothing that tells who the user is.
Result publishable(Result result) {
  Report report{.devices = {{.results = {std::move(result)}}}};
  finish_report(report);
  return report.devices.front().results.front();
}

Reproducer failing_reproducer(const Target& target, const DeviceReport& device,
                              const Probe& probe) {
  const bool is_flaky = device.result(probe.id)->repeatability == Repeatability::flaky;
  Reproducers reproducers(target, device);
  Reproducer reproducer;
  for (int tries = is_flaky ? tries_at_a_flaky_failure : 1;
       tries > 0 && !reproducer.result.failed(); --tries) {
    reproducer = reproducers.of(probe);
  }
  if (reproducer.result.outcome != Outcome::ok) return reproducer;
  return {.result = reproducer.result, .why_none = "it passes when it runs alone"};
}

}  // namespace

Reproducers::Reproducers(Target target, const DeviceReport& device)
    : device_(device), timeout_(target.setup.timeout), worker_(with_tracing(std::move(target))) {}

Reproducer Reproducers::of(const Probe& probe) {
  if (auto reason = unmet_need(probe.needs, Claims(device_.info)); !reason.empty()) {
    return {.result = {.id = probe.id, .outcome = Outcome::skipped}, .why_none = std::move(reason)};
  }
  if (probe.isolation == Isolation::ends_process) worker_.end_process();
  const auto seen = worker_.run(job_of(probe));
  last_trace_ = worker_.trace();
  if (seen.failure || probe.isolation == Isolation::damaging) worker_.end_process();
  Reproducer reproducer{publishable(result_of(seen))};
  auto& result = reproducer.result;
  result.id = probe.id;
  result.purpose = probe.summary;
  result.spec = seen.failure && !seen.failure->spec.empty() ? seen.failure->spec : probe.spec;
  reproducer.why_none = result.reason;
  try {
    if (result.reason.empty())
      reproducer.program = render_reproducer(last_trace_, device_, result, timeout_);
  } catch (const NotExpressible& limit) {
    reproducer.why_none = limit.what();
  }
  return reproducer;
}

std::string Reproducers::as_test_file(const Result& result) {
  auto content = render_test_file(last_trace_, device_, result);
  const os::TemporaryFolder folder;
  const auto path = folder.path() + "/reproducer.cl";
  os::replace_file(path, content);
  Catalog checks;
  if (!launch::add_files(checks, {{path}}).empty())
    throw NotExpressible("it needs what a test file cannot say");
  const auto& probes = checks.probes();
  const bool fails = std::any_of(probes.begin(), probes.end(), [&](const Probe& check) {
    return worker_.run(job_of(check)).failure.has_value();
  });
  if (fails != result.failed())
    throw NotExpressible(text::format("as a test file it {}", fails ? "fails" : "does not fail"));
  return content;
}

void save_reproducer(SaveFolder& folder, const DeviceReport& device, bool numbered,
                     const Reproducer& reproducer) {
  const auto name =
      (numbered ? text::format("device{}-", device.number) : "") + reproducer.result.id;
  if (reproducer.program.empty()) {
    complain(text::format("{} has no reproducer, because {}", name, reproducer.why_none));
  } else {
    folder.save_file(name, ".c", reproducer.program);
  }
}

void write_reproducers(SaveFolder& folder, const Report& report, const std::vector<Target>& targets,
                       const std::vector<std::size_t>& workers, const Catalog& catalog) {
  for (std::size_t i = 0; i < report.devices.size(); ++i) {
    const auto& device = report.devices[i];
    std::vector<const Probe*> side_by_side;
    std::vector<const Probe*> alone;
    for (const auto& oddity : device.oddities) {
      const auto* probe = catalog.find(oddity.id);
      (probe->isolation == Isolation::exclusive ? alone : side_by_side).push_back(probe);
    }
    const auto write = [&](const std::vector<const Probe*>& probes, std::size_t at_once) {
      os::in_parallel(probes.size(), at_once, [&](std::size_t next) {
        save_reproducer(folder, device, report.devices.size() > 1,
                        failing_reproducer(targets[i], device, *probes[next]));
      });
    };
    write(side_by_side, workers[i]);
    write(alone, 1);
  }
}

}  // namespace clprobe
