#include "model/comparison.hpp"

#include <algorithm>
#include <array>

#include "model/listing.hpp"

namespace clprobe {
namespace {

constexpr std::uint64_t comparison_version = 1;

Value write_variant(const Variant& variant) {
  Fields fields;
  if (variant.outcome) fields.set("outcome", name_of(*variant.outcome));
  if (variant.severity) fields.set("severity", name_of(*variant.severity));
  if (!variant.detail.empty()) {
    fields.set("detail", variant.detail);
    fields.set("detail_column", variant.detail_column);
  }
  if (variant.value) fields.set("value", *variant.value);
  fields.set("columns", list_of(variant.columns));
  return fields;
}

Value write_difference(const Difference& difference) {
  Fields fields{{{"topic", name_of(difference.topic)},
                 {"name", difference.name},
                 {"change", name_of(difference.change)}}};
  if (!difference.remark.empty()) fields.set("remark", difference.remark);
  fields.set("variants", list_of(difference.variants, write_variant));
  return fields;
}

Value write_column(const Column& column) {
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

Value write_grid(const Grid& grid) {
  Fields fields;
  fields.set("columns", list_of(grid.columns, write_column));
  fields.set("differences", list_of(grid.differences, write_difference));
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
  fields.set("lost_devices", list_of(comparison.lost_devices, write_column));
  fields.set("new_devices", list_of(comparison.new_devices, write_column));
  fields.set("grids", list_of(comparison.grids, write_grid));
  return fields;
}

}  // namespace clprobe
