#include "render/doctor_table.hpp"

#include <algorithm>

#include "render/table.hpp"
#include "render/wording.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// A driver passes several checks, of which the last says all that matters.
bool is_worth_a_row(const Result& result) {
  return result.outcome == Outcome::ok &&
         !text::has({"setup.icd", "setup.driver", "setup.libstdcxx"}, result.id);
}

std::string passed_rows(const Report& report, const Style& style) {
  constexpr std::size_t name_width = 14;
  std::string rows;
  for (const auto& result : report.setup) {
    if (!is_worth_a_row(result)) continue;
    rows +=
        style.paragraph("  " + text::padded(result.id.substr(result.id.find('.') + 1), name_width),
                        (result.subject.empty() ? "" : result.subject + ": ") + result.observed);
  }
  return rows.empty() ? "" : style.bold("In order") + "\n\n" + rows;
}

std::string doctor_verdict(const Report& report) {
  if (!report.complete) return "The checks were interrupted.";
  const auto problems = count_setup_problems(report);
  return text::format(
      "{}, {}.",
      report.devices.empty() ? "No device" : text::counted(report.devices.size(), "device"),
      problems == 0 ? "no problem" : text::counted(problems, "problem"));
}

}  // namespace

std::string render_doctor(const Report& report, const Style& style) {
  text::Strings sections{style.paragraph("", origin_of(report)), passed_rows(report, style),
                         render_setup(report, style), style.bold(doctor_verdict(report)) + "\n"};
  std::erase(sections, "");
  return text::join(sections, "\n");
}

std::size_t count_setup_problems(const Report& report) {
  return static_cast<std::size_t>(std::count_if(
      report.setup.begin(), report.setup.end(),
      [](const Result& result) { return result.failed() && result.severity > Severity::note; }));
}

}  // namespace clprobe
