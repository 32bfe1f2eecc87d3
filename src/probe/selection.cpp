#include "probe/selection.hpp"

#include <algorithm>
#include <set>

#include "model/input_error.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

using ProbeSet = std::set<const Probe*>;

std::vector<std::string_view> ids_in(const Catalog& catalog) {
  std::vector<std::string_view> ids;
  for (const auto& probe : catalog.probes()) ids.emplace_back(probe.id);
  return ids;
}

ProbeSet matching(const Catalog& catalog, const std::string& pattern) {
  const auto ids = ids_in(catalog);
  const auto is_meant = ids_matching(ids, pattern);
  ProbeSet found;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (is_meant[i]) found.insert(&catalog.probes()[i]);
  }
  return found;
}

std::string hint(const Catalog& catalog, const std::string& typed) {
  text::Strings names;
  for (const auto& probe : catalog.probes()) {
    names.insert(names.end(), {probe.id, probe.family, std::string(area_of(probe.id))});
  }
  const auto guess = text::closest(typed, names);
  return (guess.empty() ? "" : "Did you mean '" + guess + "'? ") +
         "'clprobe probes' lists them all.";
}

ProbeSet matching_any(const Catalog& catalog, const text::Strings& patterns, const char* option) {
  ProbeSet found;
  for (const auto& typed : patterns) {
    const auto pattern = text::lower(text::trim(typed));
    auto matches = matching(catalog, pattern);
    if (matches.empty()) {
      throw InputError(
          text::format("{} '{}' matches no probe. {}", option, typed, hint(catalog, pattern)));
    }
    found.merge(matches);
  }
  return found;
}

void add_with_prerequisites(const Catalog& catalog, const Probe& probe, ProbeSet& chosen) {
  if (!chosen.insert(&probe).second) return;
  for (const auto& id : probe.after) {
    const auto* prerequisite = catalog.find(id);
    if (prerequisite == nullptr) throw std::logic_error(probe.id + " comes after unknown " + id);
    add_with_prerequisites(catalog, *prerequisite, chosen);
  }
}

}  // namespace

// Whole names go first, so that "math.sin" does not bring in "math.sinh".
std::vector<bool> ids_matching(const std::vector<std::string_view>& ids, const std::string& typed) {
  const auto pattern = text::lower(text::trim(typed));
  std::vector<bool> is_meant(ids.size());
  for (const auto& globs : {text::Strings{pattern, pattern + ".*"}, text::Strings{pattern + "*"}}) {
    std::transform(ids.begin(), ids.end(), is_meant.begin(),
                   [&](auto id) { return text::matches_any(globs, id); });
    if (pattern.empty() || std::count(is_meant.begin(), is_meant.end(), true) > 0) break;
  }
  return is_meant;
}

std::vector<const Probe*> named_probes(const Catalog& catalog, const Selection& selection) {
  const auto wanted = matching_any(catalog, selection.only, "--only");
  const auto skipped = matching_any(catalog, selection.skip, "--skip");
  std::vector<const Probe*> chosen;
  std::string why_none = "--skip leaves no probe to run.";
  for (const auto& probe : catalog.probes()) {
    if ((!wanted.empty() && !wanted.contains(&probe)) || skipped.contains(&probe)) continue;
    if (probe.deep && !selection.deep && !text::has(selection.only, probe.id)) {
      why_none = "only slow probes are selected. Add --deep to run them.";
    } else if (selection.quick && !is_about_everyday_code(probe)) {
      why_none = "--quick leaves out all the probes that are selected.";
    } else {
      chosen.push_back(&probe);
    }
  }
  if (chosen.empty()) throw InputError(why_none);
  return chosen;
}

std::vector<const Probe*> probes_to_run(const Catalog& catalog, const Selection& selection) {
  ProbeSet chosen;
  for (const auto* probe : named_probes(catalog, selection)) {
    add_with_prerequisites(catalog, *probe, chosen);
  }
  for (const auto* probe : matching_any(catalog, selection.skip, "--skip")) chosen.erase(probe);
  // The catalogue is one array, so the order of addresses is its order.
  return {chosen.begin(), chosen.end()};
}

const Probe& probe_with_id(const Catalog& catalog, const std::string& id) {
  const auto lower_id = text::lower(id);
  if (const auto* probe = catalog.find(lower_id)) return *probe;
  if (area_of(lower_id) == "file") {
    throw InputError(
        text::format("'{0}' comes from a file of your own. For its reproducer, run "
                     "'clprobe run FILE --only {0} --repro-dir DIR'.",
                     id));
  }
  const auto similar = matching(catalog, lower_id);
  if (similar.empty()) {
    throw InputError(text::format("there is no probe '{}'. {}", id, hint(catalog, lower_id)));
  }
  throw InputError(
      text::format("'{}' is not the full id of a probe, as '{}' is. 'clprobe probes --only {}' "
                   "lists the choices.",
                   id, (*similar.begin())->id, id));
}

}  // namespace clprobe
