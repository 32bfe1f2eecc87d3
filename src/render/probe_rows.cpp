#include "render/probe_rows.hpp"

#include <map>

namespace clprobe {

std::vector<ProbeRow> probe_rows(const Report& report) {
  std::vector<ProbeRow> rows;
  std::map<std::string_view, std::size_t> places;
  for (std::size_t column = 0; column < report.devices.size(); ++column) {
    for (const auto& result : report.devices[column].results) {
      const auto [place, is_new] = places.try_emplace(result.id, rows.size());
      if (is_new) rows.push_back({result.id, std::vector<const Result*>(report.devices.size())});
      rows[place->second].results[column] = &result;
    }
  }
  return rows;
}

}  // namespace clprobe
