#include "analysis/compare.hpp"

#include <set>

#include "analysis/program_claims.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/report_filter.hpp"
#include "cli/saved_reports.hpp"
#include "model/input_error.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// Loads reports, and cuts them down to what the command line asks about.
class ComparedReports {
 public:
  explicit ComparedReports(const Arguments& arguments)
      : filter_(arguments),
        wants_only_probes_(!arguments.only.empty()),
        wants_all_(arguments.all) {}

  Comparison compare(const text::Strings& files, const std::string& baseline) {
    auto comparison =
        !baseline.empty() ? changes_since(baseline, Comparison::Kind::baseline, files)
        : files.size() == 2
            ? changes_since(files.front(), Comparison::Kind::before_and_after, {files.back()})
            : matrix_of(files);
    filter_.check_all_matched();
    if (!wants_all_) claims_.drop_others(comparison);
    for (auto& grid : comparison.grids) {
      std::erase_if(grid.differences, [&](const Difference& difference) {
        return wants_only_probes_ && difference.topic != Topic::probe;
      });
    }
    return comparison;
  }

 private:
  void take_in(Report& report) {
    filter_.apply(report);
    claims_.add(report);
  }

  // A report goes by its label, or by its path if it has none or another report has the same.
  std::string name_for(const std::string& path, const Report& report) {
    if (report.label.empty()) return path;
    return labels_.insert(report.label).second ? report.label : report.label + " (" + path + ")";
  }

  Comparison matrix_of(const text::Strings& files) {
    Matrix matrix;
    for (const auto& path : files) {
      auto report = load_report(path);
      const bool had_devices = !report.devices.empty();
      take_in(report);
      if (!had_devices || !report.devices.empty()) matrix.add(name_for(path, report), report);
    }
    return matrix.comparison();
  }

  Comparison changes_since(const std::string& first, Comparison::Kind kind,
                           const text::Strings& files) {
    const bool is_gate = kind == Comparison::Kind::baseline;
    auto before = is_gate ? load_baseline(first) : load_report(first);
    take_in(before);
    auto name = name_for(first, before);
    BeforeAndAfter changes(kind, std::move(name), std::move(before));
    for (const auto& path : files) {
      auto report = load_report(path);
      take_in(report);
      if (is_gate && report.complete && !report.devices.empty())
        check_overlap(first, changes.before(), report.devices.front(), path);
      for (const auto& reason : is_gate ? program_gate(report) : text::Strings())
        complain(text::format("{}: {}", path, reason));
      changes.add(name_for(path, report), report);
    }
    return changes.comparison();
  }

  ReportFilter filter_;
  bool wants_only_probes_;
  bool wants_all_;
  ProgramClaims claims_;
  std::set<std::string> labels_;
};

ExitCode compare(const Arguments& arguments) {
  if (arguments.operands.empty()) throw InputError("give the reports to compare, or their folder");
  const Outputs outputs(arguments);
  const auto files = report_files(arguments.operands);
  check_not_written(arguments, files);
  auto comparison = ComparedReports(arguments).compare(files, arguments.baseline);
  describe_tool(comparison.tool);
  outputs.write(Material{.comparison = &comparison});
  return comparison.fails_baseline() ? ExitCode::gate_failed : ExitCode::success;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Show what differs between reports",
          {{"REPORT...", "", "Saved reports, or folders of them", &Arguments::operands},
           option::baseline(),
           option::report_format(),
           option::output(),
           option::all(),
           option::device(),
           option::only(),
           option::skip()},
          {{"clprobe compare old.json new.json", "See what a driver upgrade changed"},
           {"clprobe compare reports/ -o matrix.html", "Find the odd machine among many"},
           {"clprobe compare --baseline old.json new.json", "Fail if anything got worse"}},
          compare};
}

}  // namespace clprobe
