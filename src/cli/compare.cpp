#include "analysis/compare.hpp"

#include <set>

#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/saved_reports.hpp"
#include "model/input_error.hpp"

namespace clprobe {
namespace {

// A report goes by its label, or by its path if it has none or another report has the same.
class ReportNames {
 public:
  std::string of(const std::string& path, const Report& report) {
    if (report.label.empty()) return path;
    return labels_.insert(report.label).second ? report.label : report.label + " (" + path + ")";
  }

 private:
  std::set<std::string> labels_;
};

Comparison matrix_of(const text::Strings& files) {
  ReportNames names;
  Matrix matrix;
  for (const auto& path : files) {
    const auto report = load_report(path);
    matrix.add(names.of(path, report), report);
  }
  return matrix.comparison();
}

Comparison changes_since(const std::string& first, Comparison::Kind kind,
                         const text::Strings& files) {
  const bool is_gate = kind == Comparison::Kind::baseline;
  ReportNames names;
  auto before = is_gate ? load_baseline(first) : load_report(first);
  auto name = names.of(first, before);
  BeforeAndAfter changes(kind, std::move(name), std::move(before));
  for (const auto& path : files) {
    const auto report = load_report(path);
    if (is_gate && report.complete && !report.devices.empty())
      check_overlap(first, changes.before(), report.devices.front(), path);
    changes.add(names.of(path, report), report);
  }
  return changes.comparison();
}

Comparison comparison_of(const text::Strings& files, const std::string& baseline) {
  if (!baseline.empty()) return changes_since(baseline, Comparison::Kind::baseline, files);
  if (files.size() != 2) return matrix_of(files);
  return changes_since(files.front(), Comparison::Kind::before_and_after, {files.back()});
}

ExitCode compare(const Arguments& arguments) {
  if (arguments.operands.empty()) throw InputError("give the reports to compare, or their folder");
  const Outputs outputs(arguments);
  const auto comparison = comparison_of(report_files(arguments.operands), arguments.baseline);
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
           option::output()},
          {{"clprobe compare old.json new.json", "See what a driver upgrade changed"},
           {"clprobe compare reports/ -o matrix.html", "Find the odd machine among many"},
           {"clprobe compare --baseline old.json new.json", "Fail if anything got worse"}},
          compare};
}

}  // namespace clprobe
