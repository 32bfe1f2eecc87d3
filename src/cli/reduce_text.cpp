#include "cli/reduce_text.hpp"

#include "analysis/privacy.hpp"
#include "cli/version.hpp"
#include "experiment/judge.hpp"
#include "os/paths.hpp"
#include "render/escaping.hpp"
#include "repro/reproducer.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

const std::string& source_of(const Reduced& reduced) {
  return reduced.fault.test.program->program.content;
}

std::string kind_of_fault(const Reduced& reduced) {
  const auto& failure = reduced.fault.seen.failure;
  if (reduced.fault.signature.empty() || !failure) return "wrong result";
  return failure->kind == Failure::Kind::hang ? "hang"
         : failure->ends_worker()             ? "crash"
                                              : "refused build";
}

// What came of the experiments on the small kernel, and what none of them can see.
std::pair<text::Strings, text::Strings> checks_of(const Reduced& reduced) {
  if (!reduced.fault.test.launch)
    return {{"that it builds where it passes"},
            {"whether the specification obliges a compiler to accept it"}};
  text::Strings made;
  std::map<std::string, text::Strings> by_reason;
  for (const auto& [name, value] : reduced.result.checks) {
    const auto status = to_text(value);
    if (status.starts_with(check_not_run)) {
      by_reason[status.substr(std::string_view(check_not_run).size())].push_back(name);
    } else if (text::has({"bounds", "buffer flags", "order", "unwritten memory"}, name) &&
               status == check_passed) {
      made.push_back(name);
    }
  }
  text::Strings left_out;
  for (const auto& [reason, names] : by_reason)
    left_out.push_back(text::format("{} ({})", text::join(names, ", "), reason));
  if (reduced.fault.evidence.is_clean) made.emplace_back("Oclgrind");
  if (reduced.fault.evidence.may_overflow)
    left_out.emplace_back("signed overflow (no experiment sees it)");
  return {made, left_out};
}

std::string time_in_words(std::uint64_t microseconds) {
  return text::format("{:.3g} ms", static_cast<double>(microseconds) / 1000);
}

std::string cost_of(const Reduced& reduced) {
  const auto& patch = reduced.patch.found.value();
  if (!patch.microseconds) return "";
  auto words = "The launch takes " + time_in_words(*patch.microseconds) + " with it";
  if (patch.microseconds_before)
    words += ", " + time_in_words(*patch.microseconds_before) + " without";
  return words +
         (patch.microseconds_unoptimised
              ? ", and " + time_in_words(*patch.microseconds_unoptimised) + " with -cl-opt-disable."
              : ". -cl-opt-disable is no cure.");
}

std::string doubts_in_words(const Reduced& reduced) {
  auto doubts = reduced.doubts;
  const auto& evidence = reduced.fault.evidence;
  if (reduced.result.blame != Blame::driver)
    doubts.emplace_back("The experiments do not show that this driver is the one at fault.");
  if (evidence.may_overflow && !(evidence.dissent && evidence.dissent->is_cured_by_setting))
    doubts.emplace_back("A signed overflow in the kernel could cause this too.");
  if (!evidence.is_clean && evidence.may_be_misaligned)
    doubts.emplace_back("The kernel casts a pointer, which may be misaligned or alias another.");
  return text::join(doubts, " ");
}

std::string size_in_words(const Reduced& reduced) {
  return text::counted(reduced.lines, "line") +
         (reduced.lines < reduced.lines_before ? text::format(", from {}", reduced.lines_before)
                                               : "");
}

std::string fenced(const char* language, std::string_view code) {
  std::string fence = "```";
  while (text::contains(code, fence)) fence += '`';
  return text::format("{0}{1}\n{2}\n{0}\n\n", fence, language, text::valid_utf8(text::trim(code)));
}

std::string changed_lines(const reduce::Patch& patch) {
  std::string lines;
  for (const auto& change : patch.changes)
    lines +=
        text::format("- {}\n+ {}\n", text::printable(change.before), text::printable(change.after));
  return lines;
}

std::string indented(std::string_view lines, std::string_view indent) {
  std::string all;
  for (const auto line : text::lines(lines))
    all += text::format("{}{}\n", indent, text::printable(line));
  return all;
}

bool is_reducible(const Probe& of_file, const Catalog& catalog) {
  std::vector<launch::Launch> tests;
  for (const auto& probe : catalog.probes()) {
    if (probe.file == of_file.file) tests.push_back(probe.test->launch);
  }
  return reduce::why_irreducible(*of_file.test->program, tests).empty();
}

}  // namespace

std::string hint_to_reduce(const std::string& file, const DeviceReport& device,
                           const Arguments& given) {
  auto command = text::format("clprobe reduce {} --device {}", shell_word(file), device.number);
  const auto add = [&](const char* option, const text::Strings& values) {
    for (const auto& value : values) {
      if (!value.empty()) command += text::format(" {}={}", option, shell_word(value));
    }
  };
  add("--icd", given.icds);
  add("--against", given.against);
  add("--loader", {given.loader});
  add("--options", {given.build_options});
  return "to cut the kernel down for the driver's maker, and to look for a patch:\n  " + command;
}

text::Strings hints_to_reduce(const Report& report, const Catalog& catalog,
                              const Arguments& given) {
  constexpr std::size_t most_hints = 3;
  text::Strings hints;
  for (const auto& device : report.devices) {
    for (const auto& result : device.results) {
      if (result.file.empty() || !result.failed() || result.blame != Blame::driver ||
          result.id.ends_with(".recorded"))
        continue;
      const auto& probe = *catalog.find(result.id);
      auto hint = hint_to_reduce(probe.file, device, given);
      if (hints.size() < most_hints && !text::has(hints, hint) && is_reducible(probe, catalog))
        hints.push_back(std::move(hint));
    }
  }
  return hints;
}

std::string advice_in(const Reduced& reduced) {
  const auto& patch = reduced.patch.found;
  if (!patch) return "";
  return std::string(
      text::trim(text::format("Apply the saved patch, which changes {}:{}. {}",
                              os::file_name(patch->file), patch->line, cost_of(reduced))));
}

std::string bug_report_for(const Reduced& reduced, const std::string& stem,
                           const std::map<std::string, std::string>& files) {
  using escape::markdown;
  const auto& device = reduced.device;
  const auto& result = reduced.result;
  const auto& test = reduced.fault.test;
  auto page =
      text::format("# {} {}: a {} on {}{}\n\n", markdown(device.platform),
                   markdown(device.driver_version), kind_of_fault(reduced), markdown(device.name),
                   result.blame == Blame::driver ? "" : ", which may be the kernel's own fault");
  if (const auto doubts = doubts_in_words(reduced); !doubts.empty())
    page += "**In doubt.** " + markdown(doubts) + "\n\n";
  page += "| | |\n| --- | --- |\n";
  const auto row = [&](const char* name, const std::string& value) {
    if (!value.empty()) page += text::format("| {} | {} |\n", name, markdown(value));
  };
  row("Device", device.name);
  row("Driver",
      text::format("{} {}, {}", device.platform, device.driver_version, device.opencl_version));
  row("Build options", test.program->options);
  row("Work sizes", test.launch ? experiment::sizes_of(*test.launch) : "");
  row("Failure", result.summary);
  row("Expected", result.expected);
  row("Observed", result.observed);
  row("Passes on", text::join(reduced.passes_on, "; "));
  row("Probes of clprobe that fail alike", text::join(result.related, ", "));
  page +=
      "\n## The kernel\n\nIts comment gives the launch, the inputs and the expected output.\n\n" +
      fenced("c", files.at(stem + ".cl"));
  if (!result.log.empty()) page += "## What the driver prints\n\n" + fenced("", result.log);
  page +=
      "## To reproduce it\n\n" +
      fenced("sh", (files.contains(stem + ".c")
                        ? text::format("cc {} {}\n./a.out   # exits with 0 if all is right. On "
                                       "another driver or version, add part of the device's name\n",
                                       shell_word(stem + ".c"), link_option_for(device))
                        : "") +
                       "clprobe run " + shell_word(stem + ".cl"));
  const auto [made, left_out] = checks_of(reduced);
  page += text::format("## What was checked\n\nclprobe {} has reduced this kernel to {}.\n\n",
                       version_and_commit(), size_in_words(reduced));
  if (!made.empty())
    page += "- Checked, with no mistake found in the kernel: " + markdown(text::join(made, ", ")) +
            ".\n";
  for (const auto& one : left_out) page += "- Not checked: " + markdown(one) + ".\n";
  page += "\nThese checks do not prove that the kernel is free of undefined behaviour.\n";
  if (const auto& patch = reduced.patch.found) {
    page += text::format(
        "\n## A workaround\n\nThe whole kernel is right after this change at {}:{}: {}. {}\n\n{}",
        markdown(patch->file), patch->line, markdown(patch->description), cost_of(reduced),
        fenced("diff", changed_lines(*patch)));
  }
  return std::string(text::trim(text::replace_all(page, " \n\n", "\n\n"))) + "\n";
}

std::string summary_of(const Reduced& reduced, const text::Strings& saved, const Style& style) {
  const auto& device = reduced.device;
  const auto lines = text::lines(source_of(reduced)).size();
  auto words = style.paragraph("", text::format("{} on {}, {} {}: a {} in {}.", reduced.file_name,
                                                device.name, device.platform, device.driver_version,
                                                kind_of_fault(reduced), size_in_words(reduced)));
  constexpr std::size_t most_shown = 40;
  words += "\n" + (lines <= most_shown ? indented(source_of(reduced), "    ") + "\n" : "");
  const auto row = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) words += style.paragraph("  " + text::padded(name, 13), value);
  };
  row("Fails", (style.is_terminal ? for_terminal(reduced.result) : reduced.result).summary);
  row("Passes on", text::join(reduced.passes_on, "; "));
  row("In doubt", doubts_in_words(reduced));
  row("Fails alike", text::join(reduced.result.related, ", "));
  const auto [made, left_out] = checks_of(reduced);
  row("Checked", text::join(made, ", "));
  row("Not checked", text::join(left_out, "; "));
  row("Search",
      text::counted(reduced.candidates, "candidate") + ". " +
          (reduced.why_unfinished.empty() ? "No cut is left to try" : reduced.why_unfinished));
  if (const auto& patch = reduced.patch.found) {
    row("Patch", text::format("{}:{}: {}. {}", patch->file, patch->line, patch->description,
                              cost_of(reduced)));
    words += indented(changed_lines(*patch), std::string(15, ' '));
  } else {
    row("Patch", text::format("none in {}: {}", text::counted(reduced.patch.tried, "attempt"),
                              reduced.patch.why_none));
  }
  for (const auto& path : saved)
    words += text::format("  {}{}\n", text::padded(&path == saved.data() ? "Saved" : "", 13),
                          text::printable(path));
  return words;
}

}  // namespace clprobe
