#pragma once

#include <string>
#include <vector>

#include "render/material.hpp"
#include "render/wording.hpp"

// A device's verdict and oddities, in the order and the words of all formats for people. Nothing
// is escaped.
namespace clprobe {

// "USE WITH CARE", and "3 faults can hit everyday code. 21 more are rare, 9 pedantic."
Labelled verdict_in_words(const Report& report, const DeviceReport& device);

struct Finding {
  const Oddity& oddity;
  const Result* lead;          // null in a report that was edited
  std::string_view kind;       // "wrong result", "crash" and so on
  std::string remarks;         // what it blocks, and whether it is flaky. Often ""
  std::string history;         // where else it was seen. "" if nothing is recorded
  std::string upgrade;         // the part of that which says whether a later version is free of it
  std::string places;          // in the user's kernels. Mostly ""
  text::Strings cures;         // the workarounds with which its lead has passed
  text::Strings cures_of_all;  // those with which each of its probes has

  // What goes wrong, in words, and then the case that shows it. Only a built-in probe's case can be
  // left out.
  text::Strings description(bool with_example) const;
  // Related probes, and the driver's own message.
  text::Strings background() const;
  // The other probes that fail with the same cause.
  text::Strings members() const;
};

struct FindingGroup {
  std::string_view title;
  std::vector<Finding> findings;
};

struct Digest {
  std::vector<Finding> first;  // the everyday faults, or with --for those that touch the kernels
  std::vector<FindingGroup> lesser;  // the others by impact, and notes, as far as there are any
};

Digest digest_of(const DeviceReport& device, const View& view);

}  // namespace clprobe
