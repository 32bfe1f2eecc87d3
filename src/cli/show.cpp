#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/saved_reports.hpp"

namespace clprobe {
namespace {

ExitCode show(const Arguments& arguments) {
  const auto& path = sole_operand(arguments, "report");
  const Outputs outputs(arguments);
  const auto report = load_report(path);
  outputs.write({&report});
  return ExitCode::success;
}

}  // namespace

Command show_command() {
  return {"show",
          "Render a saved report",
          {{"REPORT", "", "A report that was saved as JSON", &Arguments::operands},
           option::report_format(),
           option::output()},
          {{"clprobe show report.json", "Read a report that someone sent"},
           {"clprobe show report.json --format markdown", "Make text to paste into an issue"},
           {"clprobe show report.json -o report.html", "Make a page to browse"}},
          show};
}

}  // namespace clprobe
