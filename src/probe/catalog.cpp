#include "probe/catalog.hpp"

#include <algorithm>
#include <stdexcept>

namespace clprobe {
namespace {

bool is_well_formed(std::string_view id) {
  const auto pieces = text::split(id, '.');
  return pieces.size() >= 2 && std::all_of(pieces.begin(), pieces.end(), [](auto piece) {
           return !piece.empty() &&
                  piece.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == piece.npos;
         });
}

}  // namespace

void Catalog::add(ProbeInfo info, decltype(Probe::body) body, decltype(Probe::sequel) sequel) {
  add({std::move(info), std::move(body), std::move(sequel)});
}

void Catalog::add(Probe probe) {
  if (!is_well_formed(probe.id)) throw std::logic_error("malformed probe id: " + probe.id);
  if (!positions_.emplace(probe.id, probes_.size()).second) {
    throw std::logic_error("two probes have the id " + probe.id);
  }
  const auto area = area_of(probe.id);
  if (probe.family.empty()) probe.family = probe.id.substr(0, probe.id.find('.', area.size() + 1));
  if (area != "smoke" && area != "info") probe.after.emplace(probe.after.begin(), smoke_test_id);
  probes_.push_back(std::move(probe));
}

void Catalog::amend(const text::Strings& globs, const std::function<void(Probe&)>& change) {
  for (const auto& glob : globs) {
    const auto prefix = glob.substr(0, glob.find_first_of("*?"));
    bool has_matched = false;
    for (auto entry = positions_.lower_bound(prefix);
         entry != positions_.end() && entry->first.starts_with(prefix); ++entry) {
      if (!text::glob_matches(glob, entry->first)) continue;
      change(probes_[entry->second]);
      has_matched = true;
    }
    if (!has_matched) throw std::logic_error("no probe's id matches " + glob);
  }
}

void Catalog::add_workaround(const text::Strings& globs, const Workaround& workaround) {
  amend(globs, [&](Probe& probe) {
    probe.workarounds = [earlier = probe.workarounds, workaround] {
      auto all = earlier ? earlier() : std::vector<Workaround>();
      all.push_back(workaround);
      return all;
    };
  });
}

void Catalog::set_usual_trigger(std::string_view area, const TriggerText& trigger) {
  amend({std::string(area) + ".*"}, [&](Probe& probe) {
    if (probe.kernel.source && !probe.trigger) probe.trigger = trigger;
  });
}

void Catalog::group_by_area() {
  std::map<std::string, std::size_t, std::less<>> ranks;
  for (const auto& probe : probes_) ranks.emplace(area_of(probe.id), ranks.size());
  std::stable_sort(probes_.begin(), probes_.end(), [&](const Probe& a, const Probe& b) {
    return ranks.find(area_of(a.id))->second < ranks.find(area_of(b.id))->second;
  });
  for (std::size_t i = 0; i < probes_.size(); ++i) positions_[probes_[i].id] = i;
}

const Probe* Catalog::find(std::string_view id) const {
  const auto found = positions_.find(id);
  return found != positions_.end() ? &probes_[found->second] : nullptr;
}

}  // namespace clprobe
