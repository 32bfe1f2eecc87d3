#pragma once

#include <span>

#include "render/digest.hpp"

// Faults that one workaround cures stand together, after that workaround. Nothing is escaped.
namespace clprobe {

struct CureGroup {
  std::string cure;  // "" in the last group, which has the faults that share none
  std::vector<const Finding*> findings;
  Labelled heading;  // with no label if there is no other group

  // What a fault has to add to the heading: its own advice, or its other tested workarounds.
  std::vector<Labelled> advice_for(const Finding& finding) const;
  // Its remarks, the version that is free of it, and how many probes have the same cause.
  std::string remarks_on(const Finding& finding, bool counts_members) const;
};

// The workaround that cures most comes first. Within a group the order stays.
std::vector<CureGroup> grouped_by_cure(std::span<const Finding> findings);

}  // namespace clprobe
