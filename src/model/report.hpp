#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"
#include "model/value.hpp"

// A report, as docs/report-format.md describes it. Each `unknown` holds the fields of a saved
// report that this release has no name for.
namespace clprobe {

inline constexpr std::uint64_t schema_version = 1;

// The recorded drivers on which a probe fails, and those on which it passes.
struct Known {
  std::vector<std::string> seen_on;
  std::vector<std::string> absent_on;
  std::string gone_in;  // the first later version of this driver from which on it passes
  Fields unknown;
};

// A line of the user's kernels that holds the trigger of an oddity.
struct Touch {
  std::string file;
  std::uint64_t line = 0;
  Fields unknown;
};

// One cause, and the failed probes that share it.
struct Oddity {
  std::string id;
  Severity severity = Severity::note;
  std::string summary;
  std::string advice;
  std::string spec;
  std::vector<std::string> probes;
  std::optional<Impact> impact;
  std::optional<bool> advice_tested;
  std::optional<Known> known;
  std::optional<std::vector<Touch>> touches;  // none unless kernels were searched
  Fields unknown;

  bool can_hurt() const {
    return severity > Severity::note && impact_of(*this) == Impact::everyday;
  }
  bool may_be_users_fault() const {
    return severity != Severity::violation && (area_of(id) == "file" || area_of(id) == "app");
  }
  bool tells_against_device() const { return can_hurt() && !may_be_users_fault(); }
};

enum class Fitness : std::uint8_t { sound, care, unusable, unknown };
std::string_view name_of(Fitness fitness);

struct PlatformReport {
  std::string name;
  std::string version;
  Fields info;
  std::vector<std::uint64_t> devices;  // their numbers
  Fields unknown;
};

struct DriverReport {
  std::string icd;
  std::string library;
  std::vector<PlatformReport> platforms;
  Fields unknown;
};

inline constexpr const char* quick_scope = "quick";

struct DeviceReport {
  std::uint64_t number = 0;
  std::string name;
  std::string type;
  std::string platform;
  std::string driver_version;
  std::string opencl_version;
  Fields info;
  Fields facts;
  Fields facts_limited_by;  // the ids of oddities, by fact
  std::vector<Oddity> oddities;
  std::vector<Result> results;
  std::optional<Fitness> verdict;  // none if it was not probed, and in older reports
  std::string scope;               // quick_scope, or ""
  Fields fuzz;                     // the seed, and how many kernels were run
  Fields unknown;

  const Result* result(std::string_view id) const;
};

struct Report {
  bool complete = true;
  std::string label;
  Fields tool;
  Fields host;
  Fields command;  // how the one that was watched has ended
  std::vector<DriverReport> drivers;
  std::vector<Result> setup;
  std::vector<DeviceReport> devices;
  Fields unknown;
};

}  // namespace clprobe
