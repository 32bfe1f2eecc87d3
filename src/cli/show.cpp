#include "cli/gating.hpp"
#include "cli/leads.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/report_filter.hpp"
#include "cli/saved_reports.hpp"

namespace clprobe {
namespace {

ExitCode show(const Arguments& arguments) {
  const auto& path = sole_operand(arguments, "report");
  const Outputs outputs(arguments);
  ReportFilter filter(arguments);
  auto report = load_report(path);
  filter.apply(report);
  filter.check_all_matched();
  const UsersKernels kernels(arguments);
  kernels.mark(report);
  Gates gates(arguments, [&](Report& baseline) { filter.apply(baseline); });
  if (report.complete && !report.devices.empty())
    gates.check_baseline_covers(report.devices.front(), path);
  outputs.write(gates.material_for(path, report));
  if (kernels.has_problems()) return ExitCode::bad_input;
  return gates.are_any() ? gates.judge(report) : ExitCode::success;
}

}  // namespace

Command show_command() {
  return {
      "show",
      "Render a saved report, or part of it, and apply gates to it",
      {{"REPORT", "", "A report that was saved as JSON", &Arguments::operands},
       option::report_format(),
       option::output(),
       option::all(),
       option::impact(),
       option::for_kernels(),
       {"--options", "TEXT", "The build options of those kernels", &Arguments::build_options},
       option::device(),
       option::only(),
       option::skip(),
       option::fail_on(),
       option::accept(),
       option::write_accept(),
       option::baseline(),
       option::require()},
      {{"clprobe show report.json", "Read a report that someone sent"},
       {"clprobe show report.json --only printf --all", "Read all about one area"},
       {"clprobe show report.json --for src/kernels", "See which faults may touch your kernels"},
       {"clprobe show theirs.json --for saved", "See whether saved launches would fit there"},
       {"clprobe show report.json --format markdown", "Make text to paste into an issue"},
       {"clprobe show report.json -o report.html", "Make a page to browse"}},
      show};
}

}  // namespace clprobe
