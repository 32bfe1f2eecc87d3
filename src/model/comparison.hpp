#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/json.hpp"
#include "model/report.hpp"
#include "text/strings.hpp"

// What differs between reports, as docs/report-format.md describes it.
namespace clprobe {

enum class Topic : std::uint8_t { setup, probe, fact, claim };
// From before to after. Only `worse` fails a baseline. All of a matrix is `other`.
enum class Change : std::uint8_t { worse, better, added, removed, other };

std::string_view name_of(Topic topic);
std::string_view name_of(Change change);

// An outcome or a value, and the columns that have it. With neither, they lack the entry.
struct Variant {
  std::optional<Outcome> outcome;
  std::optional<Severity> severity;
  Impact impact = Impact::pedantic;  // the greatest among its failures
  std::string detail;                // the summary or the reason
  std::size_t detail_column = 0;
  bool details_differ = false;  // some of its other columns failed in other words
  std::string cause;
  std::optional<Value> value;
  std::vector<std::size_t> columns;
};

struct Difference {
  Topic topic = Topic::probe;
  std::string name;
  std::vector<Variant> variants;  // in the order of their first columns
  Change change = Change::other;
  std::string remark;  // why something that looks worse is not held to be

  // Of its violations and hazards, or none if it has none.
  std::optional<Impact> impact() const;
};

// Devices that are alike in everything compared.
struct Column {
  std::optional<DeviceReport> device;  // the first one, without its results
  text::Strings reports;
  std::size_t count = 1;
  std::string name = {};  // short and unique, in a matrix
};

struct Grid {
  std::vector<Column> columns;
  std::vector<Difference> differences;
};

struct Comparison {
  enum class Kind : std::uint8_t { matrix, before_and_after, baseline };

  Kind kind = Kind::matrix;
  // A matrix is one grid. Otherwise each has two columns: two devices, or two set-ups.
  std::vector<Grid> grids;
  std::vector<Column> lost_devices;  // each with the reports that lack it
  std::vector<Column> new_devices;
  text::Strings incomplete_reports;  // a baseline is not among them
  Fields tool;  // as in a report. Empty beside the report of a run, which has its own

  bool fails_baseline() const;
};

std::string_view name_of(Comparison::Kind kind);

// The comparison in the shape of its JSON.
Document to_document(const Comparison& comparison);

}  // namespace clprobe
