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

template <class Comparer>
Comparison compared(Comparer comparer, const text::Strings& files, ReportNames& names) {
  for (const auto& path : files) {
    const auto report = load_report(path);
    comparer.add(names.of(path, report), report);
  }
  return comparer.comparison();
}

Comparison comparison_of(text::Strings files, const std::string& baseline) {
  ReportNames names;
  const auto against = [&](Comparison::Kind kind, const std::string& path, Report before) {
    auto name = names.of(path, before);
    return compared(BeforeAndAfter(kind, std::move(name), std::move(before)), files, names);
  };
  if (!baseline.empty())
    return against(Comparison::Kind::baseline, baseline, load_baseline(baseline));
  if (files.size() == 2) {
    const auto first = files.front();
    files.erase(files.begin());
    return against(Comparison::Kind::before_and_after, first, load_report(first));
  }
  return compared(Matrix(), files, names);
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
