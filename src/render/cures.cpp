#include "render/cures.hpp"

#include <algorithm>
#include <map>

#include "text/format.hpp"

namespace clprobe {
namespace {

// "" unless it cures several. Of equals, it is the first to be named.
std::string widest_cure(const std::vector<const Finding*>& findings) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto* finding : findings) {
    for (const auto& cure : finding->cures) ++counts[cure];
  }
  std::string widest;
  std::size_t most = 1;
  for (const auto* finding : findings) {
    for (const auto& cure : finding->cures) {
      if (counts[cure] <= most) continue;
      most = counts[cure];
      widest = cure;
    }
  }
  return widest;
}

}  // namespace

std::vector<Labelled> CureGroup::advice_for(const Finding& finding) const {
  const auto& oddity = finding.oddity;
  std::vector<Labelled> advice;
  if (cure.empty()) {
    if (!oddity.advice.empty())
      advice.push_back({advice_label(oddity.advice_tested), oddity.advice});
    return advice;
  }
  for (const auto& other : finding.cures) {
    if (other != cure) advice.push_back({"Also works", other});
  }
  return advice;
}

std::string CureGroup::remarks_on(const Finding& finding, bool counts_members) const {
  text::Strings remarks{finding.remarks, finding.upgrade};
  const auto more = finding.members().size();
  const bool may_miss_some = !cure.empty() && !text::has(finding.cures_of_all, cure);
  if (more > 0 && (counts_members || may_miss_some))
    remarks.push_back(
        text::format("and {} more{}", more, may_miss_some ? " that it may not cure" : ""));
  std::erase(remarks, "");
  return text::join(remarks, ", ");
}

std::vector<CureGroup> grouped_by_cure(std::span<const Finding> findings) {
  std::vector<const Finding*> rest;
  for (const auto& finding : findings) rest.push_back(&finding);
  std::vector<CureGroup> groups;
  for (auto cure = widest_cure(rest); !cure.empty(); cure = widest_cure(rest)) {
    const auto cured = std::stable_partition(
        rest.begin(), rest.end(), [&](const Finding* one) { return !text::has(one->cures, cure); });
    const auto label =
        text::format("Workaround for these {} faults (tested here)", rest.end() - cured);
    groups.push_back({cure, {cured, rest.end()}, {label, cure}});
    rest.erase(cured, rest.end());
  }
  const auto* label = groups.empty() ? "" : rest.size() > 1 ? "Other faults" : "One other fault";
  if (!rest.empty()) groups.push_back({"", rest, {label, ""}});
  return groups;
}

}  // namespace clprobe
