#include "cli/options.hpp"

#include <algorithm>
#include <cmath>

#include "model/input_error.hpp"
#include "os/system.hpp"
#include "render/formats.hpp"

namespace clprobe {
namespace option {
namespace {

Option gate(Option option) {
  option.is_gate = true;
  return option;
}

}  // namespace

Option report_format() {
  text::Strings names;
  for (const auto& format : report_formats()) names.emplace_back(format.name);
  return {"--format", "FORMAT", "What goes to stdout (default: table)", &Arguments::format, names};
}

Option table_or_json() {
  auto format = report_format();
  format.choices = {"table", "json"};
  return format;
}

Option output() {
  return {"-o,--output", "FILE", "Also write this file, in the format that its extension names",
          &Arguments::outputs};
}

Option output_instead() {
  auto file = output();
  file.help = "Write to this file instead of stdout";
  return file;
}

Option all() {
  return {"--all", "", "Show everything in full, not only what matters most", &Arguments::all};
}

Option impact() {
  return {"--impact",
          "IMPACT",
          "Show, and with --fail-on count, only oddities of this impact or worse",
          &Arguments::impact,
          {"everyday", "rare", "pedantic"}};
}

Option for_kernels() {
  return {"--for", "PATH", "Put first the faults that may touch these kernels or folders",
          &Arguments::kernels};
}

Option fail_on() {
  return gate({"--fail-on",
               "SEVERITY",
               "Exit with 1 on an oddity of this severity or worse",
               &Arguments::fail_on,
               {"violation", "hazard"}});
}

Option require() {
  return {"--require", "FACT[>=N]", "Exit with 1 unless every device was measured to have this",
          &Arguments::requirements};
}

Option accept() {
  return gate({"--accept", "FILE",
               "Exit with 1 on a violation or hazard that this file does not list",
               &Arguments::accept});
}

Option write_accept() {
  return gate({"--write-accept", "FILE",
               "Write or update a file for --accept, so that it lists today's failures",
               &Arguments::write_accept});
}

Option baseline() {
  return gate({"--baseline", "REPORT", "Exit with 1 if anything is worse than in this report",
               &Arguments::baseline});
}

Option label() {
  return {"--label", "TEXT", "This report's name in a comparison", &Arguments::label};
}

Option device() {
  return {"--device", "SELECTOR", "A number from 'clprobe list', cpu, gpu, or part of a name",
          &Arguments::devices};
}

Option icd() {
  return {"--icd", "PATH", "Use only this .icd file, folder of them, or driver library",
          &Arguments::icds};
}

Option loader() {
  return {"--loader", "PATH",
          "Use this ICD loader, or 'none' to call the drivers of --icd directly",
          &Arguments::loader};
}

Option only() {
  return {"--only",         "PATTERN", "Only these probes: an area, the start of an id, or a glob",
          &Arguments::only, {},        true};
}

Option skip() {
  return {"--skip", "PATTERN", "Leave these probes out", &Arguments::skip, {}, true};
}

Option quick() {
  return {"--quick", "", "Only the probes of what everyday code does", &Arguments::quick};
}

Option timeout() {
  return {"--timeout", "SECONDS",
          "How long a driver gets for each probe or other step (default: 20)", &Arguments::timeout};
}

Option jobs() {
  return {"-j,--jobs", "N",
          "Workers at once (default: one for each core, up to 8, or 12 on large devices)",
          &Arguments::jobs};
}

}  // namespace option

Impact least_impact(const Arguments& arguments) {
  for (const auto impact : {Impact::everyday, Impact::rare}) {
    if (arguments.impact == name_of(impact)) return impact;
  }
  return Impact::pedantic;
}

SurveySettings survey_settings(const Arguments& arguments) {
  constexpr std::size_t most_jobs_unasked = 8;
  return {
      .icds = arguments.icds,
      .loader = arguments.loader,
      .timeout = std::chrono::milliseconds(std::llround(arguments.timeout * 1000)),
      .jobs = arguments.jobs > 0 ? arguments.jobs : std::min(os::core_count(), most_jobs_unasked),
      .jobs_were_asked_for = arguments.jobs > 0};
}

const std::string& sole_operand(const Arguments& arguments, std::string_view what) {
  if (arguments.operands.size() != 1) throw InputError("give exactly one " + std::string(what));
  return arguments.operands.front();
}

}  // namespace clprobe
