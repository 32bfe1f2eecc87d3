#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "render/table.hpp"

namespace clprobe {
namespace {

ExitCode list(const Arguments& arguments) {
  const Outputs outputs(arguments);
  auto settings = survey_settings(arguments);
  settings.names_only = true;
  settings.effort = Effort::least;
  auto survey = survey_machine(settings);
  keep_devices(survey, arguments.devices);
  auto& report = survey.report;
  finish_report(report);
  outputs.write({&report}, [&](const Style& style) { return render_list(report, style); });
  if (!report.complete) return ExitCode::interrupted;
  return report.devices.empty() ? ExitCode::no_device : ExitCode::success;
}

}  // namespace

Command list_command() {
  return {"list",
          "List drivers, platforms and devices",
          {option::table_or_json(), option::output(), option::device(), option::icd(),
           option::loader(), option::timeout(), option::jobs()},
          {{"clprobe list", "Show the numbers that --device takes"}},
          list};
}

}  // namespace clprobe
