#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "probe/probe.hpp"

namespace clprobe {

// How likely a probe is to show an everyday fault, in rising order.
enum class Suspicion : std::uint8_t {
  none,
  everyday,
  akin,      // to one that has shown such a fault
  recorded,  // it has itself, on some driver
};

// A probe of a run, and its ties to the others, by position in the plan.
struct PlannedProbe {
  const Probe* probe;
  std::vector<std::size_t> prerequisites;
  std::vector<std::size_t> controls;          // of words that its kernel uses
  std::optional<std::size_t> representative;  // it is spared if that one finds no everyday fault
  std::size_t family = 0;                     // the position of the family's first probe
  std::size_t program = 0;                    // and that of the first probe with the same program
  std::size_t sharers = 0;                    // of its program
  bool is_awaited = false;                    // by another probe
  bool starts_early = false;  // it, or one that awaits it, may hold its worker up for seconds
  Suspicion suspicion = Suspicion::none;  // its own, or that of one that awaits it
  bool is_on_record = false;              // for an everyday fault on some driver
  std::shared_ptr<const Probe> sample;    // keeps `probe` alive, if that is another's sample
};

using Plan = std::vector<PlannedProbe>;

// Whether it is worth saving seconds on the start of workers.
inline bool is_long(const Plan& plan) { return plan.size() >= 100; }

struct PlanSettings {
  bool independent = false;  // no probe waits for a prerequisite
  // Whether the probe with this id has shown an everyday fault on some driver.
  std::function<bool(std::string_view id)> is_on_record;
  bool quick = false;   // probes have representatives
  text::Strings named;  // ids that the user has typed, whose probes are never spared
};

// Throws std::logic_error if some probes wait in a circle.
Plan make_plan(const std::vector<const Probe*>& probes, const PlanSettings& settings = {});

}  // namespace clprobe
