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
  if (!is_well_formed(info.id)) throw std::logic_error("malformed probe id: " + info.id);
  if (!positions_.emplace(info.id, probes_.size()).second) {
    throw std::logic_error("two probes have the id " + info.id);
  }
  const auto area = area_of(info.id);
  if (info.family.empty()) info.family = info.id.substr(0, info.id.find('.', area.size() + 1));
  if (area != "smoke" && area != "info") info.after.emplace(info.after.begin(), smoke_test_id);
  probes_.push_back({std::move(info), std::move(body), std::move(sequel)});
}

void Catalog::set_cost(Cost cost, const text::Strings& prefixes) {
  for (const auto& prefix : prefixes) {
    auto entry = positions_.lower_bound(prefix);
    const auto matches = [&] {
      return entry != positions_.end() && entry->first.starts_with(prefix);
    };
    if (!matches()) throw std::logic_error("no probe's id starts with " + prefix);
    for (; matches(); ++entry) probes_[entry->second].cost = cost;
  }
}

void Catalog::diagnose_with(std::string_view area, decltype(Probe::diagnose) diagnose) {
  for (auto& probe : probes_) {
    if (area_of(probe.id) == area) probe.diagnose = diagnose;
  }
}

const Probe* Catalog::find(std::string_view id) const {
  const auto found = positions_.find(id);
  return found != positions_.end() ? &probes_[found->second] : nullptr;
}

}  // namespace clprobe
