#pragma once

#include <vector>

#include "probe/catalog.hpp"

namespace clprobe {

// Whether each id is one that a pattern of --only or --skip stands for.
std::vector<bool> ids_matching(const std::vector<std::string_view>& ids, const std::string& typed);

// A pattern is an area, the start of an id, or a glob.
struct Selection {
  text::Strings only;
  text::Strings skip;
  bool deep = false;
  bool quick = false;  // only probes of everyday subjects, and those that only measure
};

// The probes that the patterns name, in the catalogue's order. A deep probe needs `deep`, or its
// full id in `only`. Throws InputError if a pattern matches nothing, or no probe is left.
std::vector<const Probe*> named_probes(const Catalog& catalog, const Selection& selection);

// The same with their prerequisites, less those that `skip` names.
std::vector<const Probe*> probes_to_run(const Catalog& catalog, const Selection& selection);

// Throws InputError, with a suggestion, if there is no such probe.
const Probe& probe_with_id(const Catalog& catalog, const std::string& id);

}  // namespace clprobe
