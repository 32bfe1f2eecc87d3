// The votes of a work-group, and its broadcasts by two and three coordinates.
#include "exchanges.hpp"

namespace clprobe::probes {

void add_work_group_exchanges(Catalog& catalog) {
  auto exchanges = common_exchanges(work_group_scope());
  exchanges.push_back({.id = "work-group.broadcast-2d",
                       .summary = "work_group_broadcast finds a work-item by two coordinates",
                       .answers = {{"work_group_broadcast(x, n % 4, n % 3)",
                                    [](const Item& l) { return l.x_of(l.n % 3 * 4 + l.n % 4); }}},
                       .after = {"work-group.broadcast"},
                       .group = {4, 3}});
  exchanges.push_back(
      {.id = "work-group.broadcast-3d",
       .summary = "work_group_broadcast finds a work-item by three coordinates",
       .answers = {{"work_group_broadcast(x, n % 4, n % 3, n % 2)",
                    [](const Item& l) { return l.x_of((l.n % 2 * 3 + l.n % 3) * 4 + l.n % 4); }}},
       .after = {"work-group.broadcast"},
       .group = {4, 3, 2}});
  add_exchanges(catalog, work_group_scope(), exchanges);
}

}  // namespace clprobe::probes
