#include <algorithm>
#include <chrono>

#include "analysis/fitness.hpp"
#include "battery.hpp"
#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/gating.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/reproducers.hpp"
#include "model/input_error.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "pool/in_process.hpp"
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

text::Strings everyday_ids(const Catalog& catalog) {
  text::Strings ids;
  for (const auto& probe : catalog.probes()) {
    if (probe.impact == Impact::everyday && !probe.deep) ids.push_back(probe.id);
  }
  return ids;
}

ExitCode run(const Arguments& arguments) {
  const Outputs outputs(arguments);
  Gates gates(arguments);
  const auto [catalog, problems] = load_catalog({arguments.operands, arguments.build_options});
  for (const auto& problem : problems) complain(problem);
  const Selection selection{arguments.only, arguments.skip, arguments.deep};
  const auto plan = make_plan(probes_to_run(catalog, selection), arguments.force);
  if (problems.empty()) {
    DeviceReport chosen;
    for (const auto* probe : named_probes(catalog, selection))
      chosen.results.push_back({.id = probe->id, .file = probe->file});
    gates.check_baseline_covers(chosen, "this run");
  }
  if (!arguments.repro_folder.empty()) prepare_repro_folder(arguments.repro_folder);

  auto survey = probe_machine(arguments, plan);
  const auto essential = arguments.operands.empty() ? everyday_ids(catalog) : text::Strings();
  for (auto& device : survey.report.devices) device.verdict = fitness_of(device, essential);
  const auto& report = survey.report;
  outputs.write(gates.material_for("this run", report));
  if (report.complete && !arguments.repro_folder.empty()) {
    write_reproducers(arguments.repro_folder, report, survey.targets, catalog);
  }

  if (os::interrupted()) return ExitCode::interrupted;
  return problems.empty() ? gates.judge(report) : ExitCode::bad_input;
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
          option::all(),
          option::impact(),
          option::device(),
          option::icd(),
          option::loader(),
          option::only(),
          option::skip(),
          {"--deep", "", "Add the slow, exhaustive and memory-hungry probes", &Arguments::deep},
          option::timeout(),
          option::jobs(),
          option::fail_on(),
          option::accept(),
          option::write_accept(),
          option::baseline(),
          option::require(),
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
          {"clprobe --accept known-failures.txt --require fp64", "Gate a CI job"},
      },
      run};
}

}  // namespace clprobe
