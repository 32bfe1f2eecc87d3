#include "analysis/tabulation.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <utility>

#include "analysis/oddities.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// Pieces of the names of properties that tell where a device sits, or when it was asked.
constexpr std::array incidental_claims{"_PCI",          "_TOPOLOGY",       "_UUID",
                                       "_LUID",         "_NODE_MASK",      "_FREE_MEMORY",
                                       "_TIMER_OFFSET", "_REFERENCE_COUNT"};
// These differ by a little between machines of one make, and between two boots of one machine.
constexpr std::array approximate_claims{"CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                                        "CL_DEVICE_MAX_CLOCK_FREQUENCY"};

bool is_incidental(const std::string& claim) {
  return std::any_of(incidental_claims.begin(), incidental_claims.end(),
                     [&](const char* piece) { return text::contains(claim, piece); });
}

const Value* within_a_percent(const Difference& row, const Value& value) {
  const auto* number = held<std::uint64_t>(&value);
  if (number == nullptr ||
      std::count(approximate_claims.begin(), approximate_claims.end(), row.name) == 0)
    return nullptr;
  for (const auto& variant : row.variants) {
    const auto* other = variant.value ? held<std::uint64_t>(&*variant.value) : nullptr;
    if (other == nullptr) continue;
    const auto [low, high] = std::minmax(*number, *other);
    if (high - low <= high / 100) return &*variant.value;
  }
  return nullptr;
}

// A list is a set, unless it holds numbers.
std::string key_of(const Value& value) {
  const auto* list = held<Values>(&value);
  if (list == nullptr || list->empty() || list->front().is_number_unsigned()) {
    return "=" + to_text(value);
  }
  text::Strings items;
  for (const auto& item : *list) items.push_back(to_text(item));
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return "=" + text::join(items, ", ");
}

auto place_in_grid(const Difference& difference) {
  int worst = -1;
  for (const auto& variant : difference.variants) {
    if (variant.severity) worst = std::max(worst, static_cast<int>(*variant.severity));
  }
  const auto impact = difference.impact();
  return std::tuple(difference.topic, impact ? -static_cast<int>(*impact) : 1, -worst);
}

}  // namespace

DeviceReport identity_of(const DeviceReport& device) {
  return {device.number,   device.name,           device.type,
          device.platform, device.driver_version, device.opencl_version};
}

DeviceReport portrait_of(const DeviceReport& device, std::size_t columns_so_far) {
  constexpr std::size_t most_pictured = 32;
  constexpr auto limit = "CL_DEVICE_MAX_WORK_GROUP_SIZE";
  auto portrait = identity_of(device);
  if (columns_so_far >= most_pictured) return portrait;
  portrait.facts = device.facts;
  if (const auto* claimed = field(device.info, limit)) portrait.info[limit] = *claimed;
  return portrait;
}

std::size_t Tabulation::row_for(Topic topic, const std::string& name) {
  const auto [entry, is_new] =
      row_numbers_.try_emplace(static_cast<char>(topic) + name, rows_.size());
  if (is_new) rows_.push_back({{topic, name}});
  return entry->second;
}

Variant* Tabulation::set_cell(std::size_t row, const std::string& key) {
  auto& [difference, numbers] = rows_[row];
  const auto [entry, is_new] =
      numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size() + 1));
  next_.resize(std::max(next_.size(), row + 1));
  next_[row] = entry->second;
  return is_new ? &difference.variants.emplace_back() : nullptr;
}

Variant* Tabulation::add_result(Topic topic, const Result& result) {
  const std::string key{static_cast<char>(result.outcome),
                        result.failed() ? static_cast<char>(result.severity) : '-'};
  const auto row = row_for(topic, result.id);
  auto* variant = set_cell(row, key);
  if (variant == nullptr) {
    auto& known = rows_[row].difference.variants[next_[row] - 1];
    known.details_differ |= result.failed() && failure_in_words(result) != known.detail;
    if (result.failed()) known.impact = std::max(known.impact, impact_of(result));
    return nullptr;
  }
  variant->outcome = result.outcome;
  variant->detail_column = columns_.size();
  variant->detail = variant->cause = result.reason;
  if (!result.failed()) return variant;
  variant->severity = result.severity;
  variant->impact = impact_of(result);
  variant->detail = failure_in_words(result);
  variant->cause = cause_or_id(result);
  return variant;
}

void Tabulation::add_value(Topic topic, const std::string& name, const Value& value) {
  const auto row = row_for(topic, name);
  const auto* twin = within_a_percent(rows_[row].difference, value);
  auto* variant = set_cell(row, key_of(twin != nullptr ? *twin : value));
  if (variant != nullptr) variant->value = value;
}

void Tabulation::add_device(const DeviceReport& device) {
  std::unordered_map<std::string_view, const Result*> failures;
  for (const auto& result : device.results) {
    if (result.failed()) failures[result.id] = &result;
  }
  for (const auto& result : device.results) {
    if (auto* variant = add_result(Topic::probe, result)) {
      const auto blocker = failures.find(result.blocked_by);
      if (blocker != failures.end()) variant->cause = cause_or_id(*blocker->second);
    }
    // These are the limits of a user's kernels.
    if (area_of(result.id) == "file" && result.outcome == Outcome::ok && !result.observed.empty()) {
      add_value(Topic::claim, result.id, text::replace_all(result.observed, "\n", "; "));
    }
    if (result.profile.empty()) continue;
    for (const auto* part : {"sources", "options", "sizes"}) {
      if (const auto* value = field(result.profile, part))
        add_value(Topic::fact, result.id + " " + part, *value);
    }
    if (const auto* made = field(result.launches, "made"))
      add_value(Topic::fact, result.id + " launches", *made);
  }
  for (const auto& [name, value] : device.facts) add_value(Topic::fact, name, value);
  for (const auto& [name, value] : device.info) {
    const auto* string = held<std::string>(&value);
    if (string != nullptr && name.ends_with("_EXTENSIONS")) {
      add_value(Topic::claim, name, text::words(*string));
    } else if (!is_incidental(name)) {
      add_value(Topic::claim, name, value);
    }
  }
}

void Tabulation::add_command(const Report& report) {
  const auto* status = field(report.command, "status");
  if (status == nullptr || !report.command.contains("profile")) return;
  add_value(Topic::fact, "app.status", *status);
  text::Strings variables;
  if (const auto* all = held<Fields>(field(report.host, "environment"))) {
    for (const auto& [name, value] : *all) variables.push_back(name + "=" + to_text(value));
  }
  add_value(Topic::fact, "app.environment", variables);
}

// A check may fail for several subjects, whose paths differ between machines. The worst counts.
void Tabulation::add_setup(const std::vector<Result>& setup) {
  for (const auto severity : {Severity::note, Severity::hazard, Severity::violation}) {
    for (const auto& result : setup) {
      if (result.failed() && result.severity == severity) add_result(Topic::setup, result);
    }
  }
}

void Tabulation::end_column(Column column) {
  columns_.emplace_back(std::move(column), std::exchange(next_, {}));
}

void Tabulation::fold_column(Column column) {
  const auto device = column.device.value_or(DeviceReport());
  auto key = text::format("{}\n{}\n{}\n", device.name, device.platform, device.driver_version);
  key.append(reinterpret_cast<const char*>(next_.data()), next_.size() * sizeof next_[0]);
  const auto [entry, is_new] = column_numbers_.try_emplace(std::move(key), columns_.size());
  if (is_new) return end_column(std::move(column));
  auto& twin = columns_[entry->second].first;
  if (twin.reports.back() != column.reports.back()) twin.reports.push_back(column.reports.back());
  ++twin.count;
  next_.clear();
}

Grid Tabulation::differences(bool with_all_fuzzed_faults) const {
  std::vector<std::size_t> order(columns_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return columns_[a].first.count > columns_[b].first.count;
  });
  Grid grid;
  for (const auto column : order) grid.columns.push_back(columns_[column].first);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const auto& all = rows_[row].difference;
    Difference difference{all.topic, all.name};
    std::vector<std::size_t> places(all.variants.size() + 1);  // counting from 1
    for (std::size_t column = 0; column < order.size(); ++column) {
      const auto& cells = columns_[order[column]].second;
      const auto cell = row < cells.size() ? cells[row] : 0;
      if (places[cell] == 0) {
        difference.variants.push_back(cell == 0 ? Variant() : all.variants[cell - 1]);
        places[cell] = difference.variants.size();
      }
      auto& variant = difference.variants[places[cell] - 1];
      variant.columns.push_back(column);
      if (cell != 0 && all.variants[cell - 1].detail_column == order[column])
        variant.detail_column = column;
    }
    // That a kernel is missing is a row of its own.
    const bool is_detail = all.topic == Topic::fact && area_of(all.name) == "app";
    if (difference.variants.size() > (is_detail && places[0] != 0 ? 2 : 1) ||
        (with_all_fuzzed_faults && area_of(all.name) == "fuzz"))
      grid.differences.push_back(std::move(difference));
  }
  std::stable_sort(
      grid.differences.begin(), grid.differences.end(),
      [](const Difference& a, const Difference& b) { return place_in_grid(a) < place_in_grid(b); });
  return grid;
}

}  // namespace clprobe
