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

// One cause, and the failed probes that share it.
struct Oddity {
  std::string id;
  Severity severity = Severity::note;
  std::string summary;
  std::string advice;
  std::string spec;
  std::vector<std::string> probes;
  Fields unknown;
};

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
  Fields unknown;

  const Result* result(std::string_view id) const;
};

struct Report {
  bool complete = true;
  std::string label;
  Fields tool;
  Fields host;
  std::vector<DriverReport> drivers;
  std::vector<Result> setup;
  std::vector<DeviceReport> devices;
  Fields unknown;
};

}  // namespace clprobe
