#pragma once

#include <cstdint>
#include <string>

#include "model/result.hpp"
#include "text/strings.hpp"

namespace clprobe {

// How to run a probe this time.
struct Job {
  std::string id;
  // What else to build into its program, for the probes that share it.
  text::Strings shared_parts;
  std::string shared_options;
  bool unoptimised = false;
  bool is_sequel = false;
  std::string handed_over;
};

// How one run of a probe went.
struct Attempt {
  Result result;
  Fields facts;
  // Tells failures apart. A telling one, such as a compiler's error, joins them across families.
  std::string symptom;
  bool symptom_is_telling = false;
  bool wrong_result = false;    // a kernel ran and gave the wrong answer
  bool shared_program = false;  // its program held other probes' code
  std::string handed_over;
};

// Where a probe is, for the report of a worker that dies there.
struct Whereabouts {
  std::string case_label;
  Severity severity = Severity::violation;
  bool shared_program = false;
};

}  // namespace clprobe
