#include "model/comparison.hpp"

#include <algorithm>
#include <array>

namespace clprobe {
namespace {

constexpr std::uint64_t comparison_version = 1;

Document write_variant(const Variant& variant) {
  Document fields;
  if (variant.outcome) fields["outcome"] = name_of(*variant.outcome);
  if (variant.severity) fields["severity"] = name_of(*variant.severity);
  if (variant.severity) fields["impact"] = name_of(variant.impact);
  if (!variant.detail.empty()) {
    fields["detail"] = variant.detail;
    fields["detail_column"] = variant.detail_column;
  }
  if (variant.value) fields["value"] = *variant.value;
  fields["columns"] = variant.columns;
  return fields;
}

Document write_difference(const Difference& difference) {
  Document fields{{"topic", name_of(difference.topic)},
                  {"name", difference.name},
                  {"change", name_of(difference.change)}};
  if (!difference.remark.empty()) fields["remark"] = difference.remark;
  fields["variants"] = list_of(difference.variants, write_variant);
  return fields;
}

Document write_column(const Column& column) {
  Document fields;
  if (const auto& device = column.device) {
    fields["device"] = {{"number", device->number},
                        {"name", device->name},
                        {"type", device->type},
                        {"platform", device->platform},
                        {"driver_version", device->driver_version},
                        {"opencl_version", device->opencl_version}};
  }
  fields["count"] = column.count;
  fields["reports"] = column.reports;
  return fields;
}

Document write_grid(const Grid& grid) {
  return {{"columns", list_of(grid.columns, write_column)},
          {"differences", list_of(grid.differences, write_difference)}};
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

std::optional<Impact> Difference::impact() const {
  std::optional<Impact> greatest;
  for (const auto& variant : variants) {
    if (variant.severity > Severity::note)
      greatest = std::max(greatest, std::optional(variant.impact));
  }
  return greatest;
}

bool Comparison::fails_baseline() const {
  const auto is_worse = [](const Grid& grid) {
    return std::any_of(grid.differences.begin(), grid.differences.end(),
                       [](const Difference& one) { return one.change == Change::worse; });
  };
  return kind == Kind::baseline && (!lost_devices.empty() || !incomplete_reports.empty() ||
                                    std::any_of(grids.begin(), grids.end(), is_worse));
}

Document to_document(const Comparison& comparison) {
  Document fields{{"comparison_version", comparison_version}, {"kind", name_of(comparison.kind)}};
  if (comparison.kind == Comparison::Kind::baseline) {
    fields["passed"] = !comparison.fails_baseline();
  }
  fields["tool"] = comparison.tool;
  fields["incomplete_reports"] = comparison.incomplete_reports;
  fields["lost_devices"] = list_of(comparison.lost_devices, write_column);
  fields["new_devices"] = list_of(comparison.new_devices, write_column);
  fields["grids"] = list_of(comparison.grids, write_grid);
  return fields;
}

}  // namespace clprobe
