#include "analysis/known.hpp"
#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/file_review.hpp"
#include "cli/gating.hpp"
#include "cli/leads.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/probing.hpp"
#include "cli/reduce_text.hpp"
#include "cli/reproducers.hpp"
#include "cli/targets.hpp"
#include "os/process.hpp"
#include "os/system.hpp"

namespace clprobe {
namespace {

text::Strings everyday_ids(const Catalog& catalog) {
  text::Strings ids;
  for (const auto& probe : catalog.probes()) {
    if (probe.impact == Impact::everyday && !probe.deep) ids.push_back(probe.id);
  }
  return ids;
}

ExitCode run(const Arguments& arguments) {
  if (!arguments.targets.empty()) return build_for_targets(arguments);
  const Outputs outputs(arguments);
  Gates gates(arguments);
  const UsersKernels kernels(arguments);
  const bool is_only_for_kernels = arguments.operands.empty() && !arguments.kernels.empty();
  const auto [catalog, problems] = load_catalog(
      is_only_for_kernels ? launch::FileChoice() : file_choice(arguments, arguments.operands));
  for (const auto& problem : problems) complain(problem);
  const Selection selection{arguments.only, arguments.skip, arguments.deep, arguments.quick};
  const auto plan =
      make_plan(probes_to_run(catalog, selection),
                {arguments.force, has_shown_everyday_fault, arguments.quick, arguments.only});
  const auto essential_ids = arguments.operands.empty() ? everyday_ids(catalog) : text::Strings();
  if (problems.empty()) {
    DeviceReport chosen;
    for (const auto* probe : named_probes(catalog, selection))
      chosen.results.push_back({.id = probe->id, .file = probe->file});
    gates.check_baseline_covers(chosen, "this run");
  }
  std::optional<SaveFolder> folder;
  if (!arguments.repro_folder.empty()) folder.emplace(arguments.repro_folder);

  // In a long run PoCL always fails something, and the run would have to be repeated.
  Probing probing(arguments, !is_long(plan) && !arguments.in_process);
  auto runs = probing.run(plan, essential_ids);
  std::vector<std::size_t> workers;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    workers.push_back(runs[i].workers);
    probing.record(i, plan, std::move(runs[i]));
    if (arguments.quick) probing.survey.report.devices[i].scope = quick_scope;
  }
  if (!arguments.operands.empty() && !arguments.in_process)
    review_files(probing, catalog, survey_settings(arguments));
  auto& report = probing.finish(essential_ids);
  kernels.mark(report);
  outputs.write(gates.material_for("this run", report));
  if (arguments.format == "table") {
    for (const auto& hint : hints_to_reduce(report, catalog, arguments)) complain(hint);
  }
  if (report.complete && folder)
    write_reproducers(*folder, report, probing.survey.targets, workers, catalog);

  if (os::interrupted()) return ExitCode::interrupted;
  const auto status =
      problems.empty() && !kernels.has_problems() ? gates.judge(report) : ExitCode::bad_input;
  return folder ? folder->finish(status) : status;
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
          {"--target", "MAKER:GPU",
           "Only build the files, for a GPU that need not be there: amd:ARCH or intel:DEVICE",
           &Arguments::targets},
          option::report_format(),
          option::output(),
          option::all(),
          option::impact(),
          option::for_kernels(),
          option::device(),
          option::icd(),
          option::loader(),
          option::only(),
          option::skip(),
          option::quick(),
          {"--deep", "", "Add the slow, exhaustive and memory-hungry probes", &Arguments::deep},
          option::timeout(),
          option::jobs(),
          option::fail_on(),
          option::accept(),
          option::write_accept(),
          option::baseline(),
          option::require(),
          option::label(),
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
          {"clprobe --quick", "Learn sooner whether everyday code is safe"},
          {"clprobe --device gpu --only atomics,barrier", "Probe two areas on the GPUs"},
          {"clprobe --accept known-failures.txt --require fp64", "Gate a CI job"},
          {"clprobe run kernels --target amd:gfx1030",
           "Build your kernels for a GPU that you lack"},
      },
      run};
}

}  // namespace clprobe
