#include "render/junit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/command_end.hpp"
#include "render/difference_wording.hpp"
#include "render/escaping.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace junit {
namespace {

enum class Status : std::uint8_t { passed, failed, skipped };

struct Case {
  std::string name;
  Status status = Status::passed;
  std::string message;
  std::string type;
  std::string details;
  std::uint64_t milliseconds = 0;
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
  std::string origin;
};

struct Totals {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  std::uint64_t milliseconds = 0;

  void add(const Case& one) {
    ++tests;
    failures += one.status == Status::failed ? 1 : 0;
    skipped += one.status == Status::skipped ? 1 : 0;
    milliseconds += one.milliseconds;
  }
};

std::string seconds(std::uint64_t milliseconds) {
  return text::format("{}.{:03}", milliseconds / 1000, milliseconds % 1000);
}

std::string element_of(const Case& one, const std::string& class_name) {
  const auto message = escape::markup(one.message);
  const auto details = escape::markup_lines(one.details);
  std::string content;
  if (one.status == Status::failed) {
    content = text::format(R"(<failure message="{}" type="{}">{}</failure>)", message,
                           escape::markup(one.type), details.empty() ? message : details);
  } else {
    if (one.status == Status::skipped)
      content = text::format(R"(<skipped message="{}"/>)", message);
    if (!details.empty()) content += "<system-out>" + details + "</system-out>";
  }
  return text::format(R"(    <testcase classname="{}" name="{}" time="{}"{})", class_name,
                      escape::markup(one.name), seconds(one.milliseconds),
                      content.empty() ? "/>\n" : ">" + content + "</testcase>\n");
}

std::string document_of(const std::vector<Suite>& suites) {
  Totals all;
  std::string body;
  for (const auto& suite : suites) {
    if (suite.cases.empty()) continue;
    // Jenkins takes a dot in a class name for the end of a package's name.
    const auto class_name = "clprobe." + escape::markup(text::replace_all(suite.name, ".", "_"));
    Totals own;
    std::string cases;
    for (const auto& one : suite.cases) {
      own.add(one);
      all.add(one);
      cases += element_of(one, class_name);
    }
    body += text::format(
        R"(  <testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{}">)",
        escape::markup(suite.name), own.tests, own.failures, own.skipped,
        seconds(own.milliseconds));
    if (!suite.origin.empty()) {
      body += "\n" +
              text::format(R"(    <properties><property name="origin" value="{}"/></properties>)",
                           escape::markup(suite.origin));
    }
    body += "\n" + cases + "  </testsuite>\n";
  }
  return text::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"clprobe\" tests=\"{}\" failures=\"{}\" errors=\"0\" time=\"{}\">\n"
      "{}</testsuites>\n",
      all.tests, all.failures, seconds(all.milliseconds), body);
}

Case case_of(const Result& result) {
  Case one{.name = result.subject.empty() ? result.id : result.id + " " + result.subject,
           .message = result.failed() ? failure_in_words(result) : result.reason,
           .type = std::string(state_of(result)),
           .milliseconds = result.milliseconds.value_or(0)};
  if (!result.failed()) {
    one.status = result.outcome == Outcome::ok ? Status::passed : Status::skipped;
    one.details = text::trim(result.observed + "\n" + result.log);
    return one;
  }
  one.status = result.severity == Severity::note ? Status::passed : Status::failed;
  one.details = one.type + ": " + result.summary + "\n";
  for (const auto& [label, words] : evidence_of(result)) one.details += label + ": " + words + "\n";
  if (!result.spec.empty()) one.details += "Specification: " + result.spec + "\n";
  one.details += result.log;
  return one;
}

// The grid whose later column is this device, or for null the set-up.
const Grid* grid_for(const Comparison& baseline, const DeviceReport* device) {
  for (const auto& grid : baseline.grids) {
    const auto& after = grid.columns.back().device;
    if (after ? device != nullptr && after->number == device->number : device == nullptr)
      return &grid;
  }
  return nullptr;
}

Case case_of(const Comparison& comparison, const Difference& difference) {
  const auto& variants = difference.variants;
  const bool fails =
      comparison.kind != Comparison::Kind::matrix
          ? difference.change == Change::worse
          : std::any_of(variants.begin(), variants.end(),
                        [](const Variant& variant) { return variant.severity > Severity::note; });
  const auto words = difference_in_words(comparison, difference);
  return {difference.name, fails ? Status::failed : Status::passed, words,
          difference.change == Change::worse ? "worse" : "changed", words};
}

Suite suite_of(std::string name, const std::vector<Result>& results, const Material& material,
               const DeviceReport* device) {
  const auto* baseline = material.comparison;
  std::map<std::string_view, const Difference*> worse;
  if (const auto* grid = baseline != nullptr ? grid_for(*baseline, device) : nullptr) {
    for (const auto& difference : grid->differences) {
      if (difference.change == Change::worse) worse[difference.name] = &difference;
    }
  }
  Suite suite{std::move(name)};
  std::set<std::string_view> ids;
  for (const auto& result : results) {
    auto& one = suite.cases.emplace_back(case_of(result));
    ids.insert(result.id);
    if (worse.contains(result.id) && result.outcome != Outcome::ok) {
      one.status = Status::failed;
    } else if (baseline != nullptr && one.status == Status::failed) {
      one.status = Status::skipped;
      one.message = "allowed by the baseline: " + one.message;
    } else if (material.is_accepted && one.status == Status::failed &&
               material.is_accepted(result.id)) {
      one.status = Status::skipped;
      one.message = "accepted: " + one.message;
    }
  }
  for (const auto& [fact, difference] : worse) {
    if (baseline != nullptr && !ids.contains(fact))
      suite.cases.push_back(case_of(*baseline, *difference));
  }
  return suite;
}

void add_report(std::vector<Suite>& suites, const Material& material) {
  const auto& report = *material.report;
  // Jobs of one pipeline pool their cases, and tell them apart by their names alone.
  const auto prefix = report.label.empty() ? "" : report.label + ": ";
  auto setup = suite_of(prefix + "Set-up", report.setup, material, nullptr);
  const auto check = [&](const char* name, bool holds, std::string_view message) {
    setup.cases.push_back(
        {name, holds ? Status::passed : Status::failed, std::string(message), "run"});
  };
  check("run.complete", report.complete, run_interrupted);
  if (const auto failure = failure_of_command(report); !report.command.empty())
    check("run.program", failure.empty(), failure);
  check("run.devices", !report.devices.empty(), no_device_found);
  setup.origin = origin_of(report);
  suites.push_back(std::move(setup));
  for (const auto& device : report.devices) {
    suites.push_back(suite_of(prefix + numbered_title(device), device.results, material, &device));
  }
}

void add_grids(std::vector<Suite>& suites, const Comparison& comparison) {
  for (const auto& grid : comparison.grids) {
    const bool is_matrix = comparison.kind == Comparison::Kind::matrix;
    Suite suite{is_matrix ? "Differences" : column_in_words(comparison, grid.columns.back())};
    suite.origin = tool_in_words(comparison.tool);
    auto& columns = suite.cases.emplace_back(Case{"compared"}).details;
    for (std::size_t i = 0; i < grid.columns.size(); ++i) {
      columns +=
          column_name(comparison, i) + ": " + column_in_words(comparison, grid.columns[i]) + "\n";
    }
    for (const auto& difference : grid.differences)
      suite.cases.push_back(case_of(comparison, difference));
    suites.push_back(std::move(suite));
  }
}

Suite notices_suite(const Comparison& comparison) {
  Suite suite{"Reports and devices"};
  for (const auto& [label, words, is_bad] : notices_of(comparison)) {
    suite.cases.push_back(
        {label + ": " + words, is_bad ? Status::failed : Status::passed, words, label});
  }
  return suite;
}

}  // namespace
}  // namespace junit

std::string render_junit(const Material& material) {
  std::vector<junit::Suite> suites;
  if (material.report != nullptr) junit::add_report(suites, material);
  if (material.comparison != nullptr) {
    if (material.report == nullptr) junit::add_grids(suites, *material.comparison);
    suites.push_back(junit::notices_suite(*material.comparison));
  }
  return junit::document_of(suites);
}

}  // namespace clprobe
