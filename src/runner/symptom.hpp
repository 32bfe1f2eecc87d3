#pragma once

#include <string>

#include "probe/observation.hpp"
#include "probe/probe.hpp"

// What a single failure amounts to.
namespace clprobe {

// The step that a call belongs to: load, discovery, context, build, launch, release, exit or call.
std::string step_of(const std::string& call);

// The probe's own rating, unless the kind of failure proves less or more.
Severity severity_of(const Failure& failure);

// A failure without what differs between two sightings of one fault.
struct Symptom {
  Failure::Kind kind = Failure::Kind::unexpected;
  std::string place;  // a call, or a step
  int status = 0;
  std::string signal;
  std::string message;  // which tells the cause, whatever the probe
  Severity severity = Severity::note;

  bool operator==(const Symptom&) const = default;
};
Symptom symptom_of(const Failure& failure);

// Equal for two failures of a compiler that are alike. It is "" for all wrong results.
std::string signature_of(const Observation& seen);

// Equal for failures that are to be one oddity.
std::string cause_of(const Failure& failure, const std::string& family);

// The failure in words.
Complaint complaint_of(const Failure& failure);

// What goes wrong, without the numbers. "" if the probe does not name its subject.
std::string fault_of(const Failure& failure, const ProbeInfo& probe);

}  // namespace clprobe
