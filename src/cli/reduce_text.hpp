#pragma once

#include "cli/command.hpp"
#include "model/report.hpp"
#include "probe/catalog.hpp"
#include "reduce/patch.hpp"
#include "render/style.hpp"

// What `reduce` says of its work.
namespace clprobe {

struct Reduced {
  std::string file_name;
  DeviceReport device;
  std::size_t lines_before = 0;
  reduce::Fault fault;      // of the small kernel
  Result result;            // its failure, as a report has it
  text::Strings passes_on;  // the names of the witnesses
  std::size_t candidates = 0;
  std::string why_unfinished;  // "" if no cut is left to try
  reduce::PatchSearch patch;
  std::size_t lines = 0;
  text::Strings doubts;  // that its text gives rise to
};

// Holds no source, so a report may have it. "" if there is no patch.
std::string advice_in(const Reduced& reduced);

// For the driver's maker, in Markdown. `files` are all that come with it, by their names.
std::string bug_report_for(const Reduced& reduced, const std::string& stem,
                           const std::map<std::string, std::string>& files);

std::string summary_of(const Reduced& reduced, const text::Strings& saved, const Style& style);

// With a command to paste. They hold paths, so they are only for the terminal.
std::string hint_to_reduce(const std::string& file, const DeviceReport& device,
                           const Arguments& given);
// For the first few files of a run for which a driver is blamed.
text::Strings hints_to_reduce(const Report& report, const Catalog& catalog, const Arguments& given);

}  // namespace clprobe
