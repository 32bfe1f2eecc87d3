#include <algorithm>
#include <chrono>

#include "analysis/compare.hpp"
#include "analysis/gates.hpp"
#include "battery.hpp"
#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/reproducers.hpp"
#include "cli/saved_reports.hpp"
#include "model/input_error.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "pool/in_process.hpp"
#include "render/difference_wording.hpp"
#include "runner/findings.hpp"
#include "runner/supervisor.hpp"
#include "setup/circumstances.hpp"
#include "setup/kernel_check.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

bool is_large(const Target& target) {
  const auto* claim = field(target.open.device.info, "CL_DEVICE_GLOBAL_MEM_SIZE");
  const auto* bytes = claim != nullptr ? held<std::uint64_t>(claim) : nullptr;
  return bytes != nullptr && *bytes >= std::uint64_t{16} << 30U;
}

RunSettings worker_settings(const std::vector<Target>& targets, const Arguments& arguments) {
  if (arguments.in_process) {
    for (const auto& target : targets) {
      if (target.setup.libraries == targets.front().setup.libraries) continue;
      throw InputError("--in-process can load only one driver: choose one with --device or --icd");
    }
    return {.confirm = false, .make_worker = [](const Target& target) {
              return in_process_worker(target, probes::battery);
            }};
  }
  // Each worker holds memory on its device, so only large devices get more than the usual number.
  constexpr std::size_t most_jobs_on_large_devices = 12;
  const bool may_have_more =
      arguments.jobs == 0 && std::all_of(targets.begin(), targets.end(), is_large);
  const auto workers = may_have_more ? std::min(os::core_count(), most_jobs_on_large_devices)
                                     : survey_settings(arguments).jobs;
  return {.pool = {workers, arguments.jobs == 0},
          .confirm = !arguments.no_confirm,
          .fits_memory = arguments.jobs == 0};
}

void probe_targets(Survey& survey, const Plan& plan, const RunSettings& settings, bool keep_logs) {
  auto runs = probe_devices(survey.targets, plan, settings);
  auto& report = survey.report;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    auto& target = survey.targets[i];
    auto& device = report.devices[i];
    auto& evidence = runs[i].evidence;
    if (works_only_from_cache(plan, evidence, target)) {
      target.open.device.uncached = true;
      runs[i] = std::move(probe_devices({target}, plan, settings).front());
    }
    diagnose_smoke_failures(plan, evidence, target);
    auto findings = sum_up(plan, std::move(evidence), keep_logs);
    device.results = std::move(findings.results);
    device.facts = std::move(findings.facts);
    for (const auto& obstacle : findings.obstacles) report_obstacle(report.setup, obstacle, device);
    if (runs[i].is_unshareable) report.setup.push_back(unshareable_device(device));
  }
}

Survey probe_machine(const Arguments& arguments, const Plan& plan) {
  const auto start = std::chrono::steady_clock::now();
  std::optional<Journal> journal;
  if (!arguments.outputs.empty() && !arguments.in_process)
    journal.emplace(arguments.outputs.front() + ".journal");
  Results reminders;
  if (journal && !journal->unfinished().empty()) {
    // At once, since the machine may freeze again.
    const auto& reminder = reminders.emplace_back(unfinished_run(journal->unfinished()));
    complain(reminder.summary + ". " + reminder.advice);
  }
  ProgressLine progress;
  progress.show("Looking for devices");
  auto survey = survey_machine(survey_settings(arguments));
  keep_devices(survey, arguments.devices);
  for (auto& target : survey.targets) target.open.stays_in_folder = !arguments.operands.empty();

  auto settings = worker_settings(survey.targets, arguments);
  settings.takes_risks = arguments.deep;
  if (journal) settings.make_worker = [&](const Target& one) { return journal->make_worker(one); };
  settings.progress = [&](std::size_t done, std::size_t total, const std::string& id) {
    progress.show(text::format("{}/{} {}", done, total, id));
  };
  probe_targets(survey, plan, settings, arguments.keep_logs);
  auto& report = survey.report;
  append(report.setup, std::move(reminders));
  report.complete = !os::interrupted();
  report.label = arguments.label;
  report.tool["milliseconds"] = static_cast<std::uint64_t>(
      (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  finish_report(report);
  return survey;
}

text::Strings failed_gates(const Material& material, const Arguments& arguments,
                           const std::vector<Requirement>& requirements) {
  const auto& report = *material.report;
  text::Strings reasons;
  if (!arguments.fail_on.empty()) {
    reasons = severity_gate(report,
                            arguments.fail_on == "hazard" ? Severity::hazard : Severity::violation);
  }
  for (const auto& requirement : requirements) {
    for (auto& reason : requirement_gate(report, requirement)) reasons.push_back(std::move(reason));
  }
  if (material.comparison != nullptr && material.comparison->fails_baseline()) {
    reasons.push_back(headline_of(*material.comparison));
  }
  return reasons;
}

ExitCode run(const Arguments& arguments) {
  const Outputs outputs(arguments);
  std::vector<Requirement> requirements;
  for (const auto& typed : arguments.requirements) requirements.push_back(parse_requirement(typed));
  std::optional<BeforeAndAfter> baseline;
  if (!arguments.baseline.empty()) {
    baseline.emplace(Comparison::Kind::baseline, arguments.baseline,
                     load_baseline(arguments.baseline));
    exit_when_out_of_memory("");
  }
  const auto [catalog, problems] = load_catalog({arguments.operands, arguments.build_options});
  for (const auto& problem : problems) complain(problem);
  const Selection selection{arguments.only, arguments.skip, arguments.deep};
  const auto plan = make_plan(probes_to_run(catalog, selection), arguments.force);
  if (baseline && problems.empty()) {
    DeviceReport chosen;
    for (const auto* probe : named_probes(catalog, selection))
      chosen.results.push_back({.id = probe->id, .file = probe->file});
    check_overlap(arguments.baseline, baseline->before(), chosen, "this run");
  }
  if (!arguments.repro_folder.empty()) prepare_repro_folder(arguments.repro_folder);

  const auto survey = probe_machine(arguments, plan);
  const auto& report = survey.report;
  if (baseline) baseline->add(report.label.empty() ? "this run" : report.label, report);
  const Material material{&report, baseline ? &baseline->comparison() : nullptr};
  outputs.write(material);
  if (report.complete && !arguments.repro_folder.empty()) {
    write_reproducers(arguments.repro_folder, report, survey.targets, catalog);
  }

  if (os::interrupted()) return ExitCode::interrupted;
  if (!problems.empty()) return ExitCode::bad_input;
  if (!some_device_works(report)) {
    complain("no device could run a kernel");
    return ExitCode::no_device;
  }
  const auto reasons = failed_gates(material, arguments, requirements);
  for (const auto& reason : reasons) complain(reason);
  return reasons.empty() ? ExitCode::success : ExitCode::gate_failed;
}

}  // namespace

Command run_command() {
  return {
      "run",
      "Check the set-up, then probe every device",
      {
          {"FILE...", "", "Run these kernels, test files or folders instead of the battery",
           &Arguments::operands},
          {"--options", "TEXT", "Build options for the files", &Arguments::build_options},
          option::report_format(),
          option::output(),
          option::device(),
          option::icd(),
          option::loader(),
          option::only(),
          option::skip(),
          {"--deep", "", "Add the slow, exhaustive and memory-hungry probes", &Arguments::deep},
          option::timeout(),
          option::jobs(),
          {"--fail-on",
           "SEVERITY",
           "Exit with 1 on an oddity of this severity or worse",
           &Arguments::fail_on,
           {"violation", "hazard"}},
          option::baseline(),
          {"--require", "FACT[>=N]", "Exit with 1 unless every device was measured to have this",
           &Arguments::requirements},
          {"--label", "TEXT", "This report's name in a comparison", &Arguments::label},
          {"--repro-dir", "DIR", "Write a C reproducer for each oddity into this folder",
           &Arguments::repro_folder},
          {"--force", "", "Run probes even if their prerequisites have failed", &Arguments::force},
          {"--no-confirm", "", "Do not run failed probes again", &Arguments::no_confirm},
          {"--in-process", "",
           "Run the probes inside clprobe itself, for a debugger. A crash then leaves no report",
           &Arguments::in_process},
          {"--keep-logs", "", "Keep what drivers print for probes that are ok, too",
           &Arguments::keep_logs},
      },
      {
          {"clprobe -o report.json", "Probe every device, and save a report for a bug report"},
          {"clprobe --device gpu --only atomics,barrier", "Probe two areas on the GPUs"},
          {"clprobe --fail-on violation --require fp64", "Gate a CI job"},
      },
      run};
}

}  // namespace clprobe
