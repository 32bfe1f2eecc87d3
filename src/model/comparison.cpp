#include "model/comparison.hpp"

#include <algorithm>
#include <array>

namespace clprobe {
namespace {

constexpr std::uint64_t comparison_version = 1;

Value written(std::size_t number) { return number; }
Value written(const Variant& variant);
Value written(const Difference& difference);
Value written(const Column& column);
Value written(const Grid& grid);

template <class Item>
Value written(const std::vector<Item>& items) {
  Value::List list;
  list.reserve(items.size());
  for (const auto& item : items) list.push_back(written(item));
  return list;
}

Value written(const Variant& variant) {
  Fields fields;
  if (variant.outcome) fields.set("outcome", name_of(*variant.outcome));
  if (variant.severity) fields.set("severity", name_of(*variant.severity));
  if (!variant.detail.empty()) fields.set("detail", variant.detail);
  if (variant.value) fields.set("value", *variant.value);
  fields.set("columns", written(variant.columns));
  return fields;
}

Value written(const Difference& difference) {
  Fields fields{{{"topic", name_of(difference.topic)},
                 {"name", difference.name},
                 {"change", name_of(difference.change)}}};
  if (!difference.remark.empty()) fields.set("remark", difference.remark);
  fields.set("variants", written(difference.variants));
  return fields;
}

Value written(const Column& column) {
  Fields fields;
  if (const auto& device = column.device) {
    fields.set("device", Fields{{{"number", device->number},
                                 {"name", device->name},
                                 {"type", device->type},
                                 {"platform", device->platform},
                                 {"driver_version", device->driver_version},
                                 {"opencl_version", device->opencl_version}}});
  }
  fields.set("count", column.count);
  fields.set("reports", column.reports);
  return fields;
}

Value written(const Grid& grid) {
  Fields fields;
  fields.set("columns", written(grid.columns));
  fields.set("differences", written(grid.differences));
  return fields;
}

}  // namespace

std::string_view name_of(Topic topic) {
  constexpr std::array names{"setup", "probe", "fact", "claim"};
  return names.at(static_cast<std::size_t>(topic));
}

std::string_view name_of(Change change) {
  constexpr std::array names{"worse", "better", "added", "removed", "other"};
  return names.at(static_cast<std::size_t>(change));
}

std::string_view name_of(Comparison::Kind kind) {
  constexpr std::array names{"matrix", "before-and-after", "baseline"};
  return names.at(static_cast<std::size_t>(kind));
}

bool Comparison::fails_baseline() const {
  const auto is_worse = [](const Grid& grid) {
    return std::any_of(grid.differences.begin(), grid.differences.end(),
                       [](const Difference& one) { return one.change == Change::worse; });
  };
  return kind == Kind::baseline && (!lost_devices.empty() || !incomplete_reports.empty() ||
                                    std::any_of(grids.begin(), grids.end(), is_worse));
}

Value to_value(const Comparison& comparison) {
  Fields fields{{{"comparison_version", comparison_version}, {"kind", name_of(comparison.kind)}}};
  if (comparison.kind == Comparison::Kind::baseline) {
    fields.set("passed", !comparison.fails_baseline());
  }
  fields.set("incomplete_reports", comparison.incomplete_reports);
  fields.set("lost_devices", written(comparison.lost_devices));
  fields.set("new_devices", written(comparison.new_devices));
  fields.set("grids", written(comparison.grids));
  return fields;
}

}  // namespace clprobe
