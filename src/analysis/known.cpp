#include "analysis/known.hpp"

#include <algorithm>
#include <map>

#include "recorded.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

struct RecordedDriver {
  std::string name;
  std::string_view platform;
  std::vector<std::uint64_t> version;
};

struct Records {
  std::vector<RecordedDriver> drivers;  // those of one platform in rising order
  std::map<std::string_view, std::string_view> marks;

  Records() {
    for (const auto line : text::lines(recorded::known_failures.content)) {
      const auto cells = text::split(line, '\t');
      if (cells.size() == 4)
        drivers.push_back({std::string(cells[1]), cells[2], text::numbers_in(cells[3])});
      if (cells.size() == 2) marks[cells[1]] = cells[0];
    }
  }
};

const Records& all_records() {
  static const Records records;
  return records;
}

}  // namespace

bool has_shown_everyday_fault(std::string_view id) {
  const auto& marks = all_records().marks;
  const auto row = marks.find(id);
  return row != marks.end() && row->second.find('x') != std::string::npos;
}

std::optional<Known> known_about(std::string_view id, const DeviceReport* device) {
  const auto& records = all_records();
  const auto row = records.marks.find(id);
  if (row == records.marks.end()) return std::nullopt;
  Known known;
  for (std::size_t i = 0; i < records.drivers.size(); ++i) {
    const auto& driver = records.drivers[i];
    const auto mark = row->second.at(i);
    if (mark == '-') continue;
    const bool fails = mark != '.';
    (fails ? known.seen_on : known.absent_on).push_back(driver.name);
    const bool is_upgrade = device != nullptr && driver.platform == device->platform &&
                            driver.version > text::numbers_in(device->driver_version);
    if (is_upgrade && (fails || known.gone_in.empty())) known.gone_in = fails ? "" : driver.name;
  }
  // A later version that passes shows nothing about a failure that was never seen.
  if (known.seen_on.empty()) known.gone_in.clear();
  return known;
}

}  // namespace clprobe
