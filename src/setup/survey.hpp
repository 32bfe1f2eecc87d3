#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/report.hpp"
#include "pool/worker.hpp"
#include "setup/settings.hpp"

namespace clprobe {

// The machine before any probe has run.
struct Survey {
  Report report;                            // host, drivers, setup, and devices without results
  std::vector<Target> targets;              // one for each of its devices
  std::map<std::uint64_t, Fields> refused;  // by device number: the queries that failed, and how
  text::Strings loaded_libraries;  // of the drivers that a program gets, in the loader's order
  std::shared_ptr<os::TemporaryFolder>
      spare_cache;  // which the targets use, if their own is damaged
  bool has_unchecked_cache = false;
};

// After Ctrl-C the report is incomplete. Throws InputError for a bad --icd or --loader.
Survey survey_machine(const SurveySettings& settings);

// Reads all of PoCL's cache, which can take seconds, unless that has been done. True if it now
// finds damage, and has given the targets another cache.
bool avoid_damaged_cache(Survey& survey);

// A selector is a number, a type, or part of a name.
bool is_selected(const DeviceReport& device, const std::string& selector);

// Keeps the devices that any selector names, or all if there is none. Throws InputError if one
// matches none of a survey that found devices.
void keep_devices(Survey& survey, const text::Strings& selectors);

}  // namespace clprobe
