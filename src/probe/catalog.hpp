#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "probe/probe.hpp"

namespace clprobe {

// The last link of the smoke chain. Every probe outside the areas `smoke` and `info` comes after
// it.
inline constexpr std::string_view smoke_test_id = "smoke.read-back";

class Catalog {
 public:
  // Throws std::logic_error if the id is malformed or taken.
  void add(Probe probe);
  void add(ProbeInfo info, decltype(Probe::body) body, decltype(Probe::sequel) sequel = nullptr);
  // Changes all probes whose id matches one of the globs. Throws std::logic_error if one matches
  // none.
  void amend(const text::Strings& globs, const std::function<void(Probe&)>& change);
  void add_workaround(const text::Strings& globs, const Workaround& workaround);
  // For the probes of the area so far that have a kernel, and no trigger of their own.
  void set_usual_trigger(std::string_view area, const TriggerText& trigger);
  // Moves each probe up to the others of its area.
  void group_by_area();

  // In the order in which they were added, which is the order of reports.
  const std::vector<Probe>& probes() const { return probes_; }
  // Null if there is none.
  const Probe* find(std::string_view id) const;

 private:
  std::vector<Probe> probes_;
  std::map<std::string, std::size_t, std::less<>> positions_;
};

}  // namespace clprobe
