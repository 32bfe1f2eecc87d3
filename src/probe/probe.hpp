#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"
#include "opencl/headers.hpp"
#include "probe/needs.hpp"
#include "probe/source.hpp"
#include "probe/trigger_text.hpp"

namespace clprobe {

class Fixture;
struct Failure;
namespace launch {
struct KernelTest;
}

// Whether a build may be answered from the driver's cache, which can hide its log or its crash.
enum class Caching : std::uint8_t { allowed, defeated };

// The kernel that a probe runs. Probes with the same source and options share one program.
struct KernelSpec {
  Source source;
  std::string name;     // "" takes the whole source, and shares it with no other probe
  text::Strings parts;  // further kernels and sections that it needs
  std::string options;
  bool newest_standard = false;  // adds -cl-std for OpenCL C 2.0 or later, where there is one
  // Further options. A shared program is given those of all the probes that share it.
  std::string own_options;
  Caching caching = Caching::allowed;

  text::Strings all_parts() const;
  // As little of the source as this probe needs.
  std::string text() const;
  // Equal for probes that share a program, and "" for one that shares none.
  std::string program_key() const;
};

enum class Isolation : std::uint8_t {
  none,
  damaging,      // it may damage the driver, so no ordinary probe follows it in its worker
  invalid_call,  // the same, but harmless enough for its failures to be confirmed in one worker
  exclusive,     // it measures time or fills memory, so nothing else runs meanwhile
  ends_process,  // in a fresh worker, which must then exit cleanly
  cold_start,    // in a process of its own, which has not loaded the driver
};

// What makes a probe slow. It decides only when and where the probe runs.
enum class Cost : std::uint8_t {
  usual,
  long_build,
  second_context,
  crash,  // it has crashed real drivers, and so may cost its worker
  sleep,  // it may idle for seconds, and builds little
};

// Another way to what a probe does. It is advice only where the probe fails and it passes.
struct Workaround {
  std::string advice;                  // by default the probe's own, or none if it avoids a trait
  std::function<void(Fixture&)> body;  // by default the probe's own
  KernelSpec kernel;                   // by default the probe's own
  std::string avoids;                  // one of the probe's traits
  std::string follower;                // the id of a probe that does just this
};

// The commonest of what a probe tries, which is far cheaper to build.
struct Sample {
  std::function<void(Fixture&)> body;
  KernelSpec kernel;
};

// docs/adding-a-probe.md explains how to choose these.
struct ProbeInfo {
  std::string id;
  std::string summary;  // what holds if the probe is ok
  std::string subject;  // completes "the driver crashes on ..."; without it, the summary is quoted
  std::string spec;
  std::string advice;
  Severity severity = Severity::violation;
  Impact impact = Impact::everyday;  // at most. probes/impacts.cpp has those of the battery
  std::vector<Need> needs;
  text::Strings after;  // probes that block this one if they fail
  KernelSpec kernel;
  TriggerText trigger;  // none if its subject is not in a kernel
  // Makes it the plain test of these words of OpenCL C: its failure blocks each later probe whose
  // kernel uses one.
  text::Strings controls;
  // If it fails with this error code, it blocks each probe that fails with the same.
  cl_int controls_status = CL_SUCCESS;
  std::string file;    // the user's, that it comes from
  std::string family;  // failures of one family are one oddity; by default, the id's "area.name"
  std::string fact;    // true if all the probes that name it are ok
  bool stands_alone = false;  // only the driver's own message ties its violation to others
  bool deep = false;
  bool may_hang_a_gpu = false;  // so it runs on one only with --deep
  bool only_measures = false;   // it asks for more than drivers promise, so a failure is a skip
  Isolation isolation = Isolation::none;
  Cost cost = Cost::usual;
  // Amends a failure with what its area knows: its cause, or advice.
  void (*diagnose)(Failure& failure) = nullptr;
  std::function<std::vector<Workaround>()> workarounds;
  // How it differs from the others of its family, such as "an int index".
  text::Strings traits;
  // A quick run spares the probe if this sibling passes, or else its sample.
  std::string represented_by;
  Sample sample;
  bool is_sample = false;
};

// What only measures is needed for the answers on everyday code.
inline bool is_about_everyday_code(const ProbeInfo& probe) {
  return probe.impact == Impact::everyday || probe.only_measures;
}

struct Probe : ProbeInfo {
  std::function<void(Fixture&)> body;
  // Runs in a new process, on the bytes that the body gave to Fixture::hand_over().
  std::function<void(Fixture&, const std::string& handed_over)> sequel;
  // In place of a body, for a probe that workers do not know. Its jobs carry this.
  std::shared_ptr<const launch::KernelTest> test;
};

// The probe as one of its workarounds has it.
Probe with_workaround(Probe probe, std::size_t index);
// The probe as its sample has it.
Probe sample_of(Probe probe);

}  // namespace clprobe
