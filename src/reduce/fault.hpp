#pragma once

#include "experiment/judge.hpp"
#include "reduce/candidate.hpp"

// The full check of a test: whether it fails, in what way, and whose fault that is.
namespace clprobe::reduce {

using experiment::Build;
using experiment::Replayer;

// For a launch that has already been seen to hang for the whole time-out.
inline constexpr std::chrono::seconds patience_with_a_hang{4};

struct Fault {
  std::size_t home = 0;
  // It is in the branches of #if that the home device takes, and expects the right output.
  Test test;
  std::string view;
  bool shows_in_file = false;  // its one launch fails at home, and passes on every witness
  Observation seen;            // at home, from that file
  std::string signature;       // "" for a wrong result
  // The builds that get it right. The first is the reference, and is no GPU if any of them is none.
  std::vector<Build> witnesses;
  bool has_had_experiments = false;  // if not, Oclgrind has cleared it
  Result result;                     // of those
  experiment::Evidence evidence;
  std::map<std::size_t, experiment::Reading> readings;
};

// Why there is nothing to reduce.
struct NoFault {
  // In rising order of weight.
  enum class Kind : std::uint8_t { passes, other_is_wrong, cannot_tell, own_mistake };

  Kind kind = Kind::passes;
  std::string reason = {};
};

// The right output is what the test expects, or else what `reference` gives, or else what most
// other builds give. Its files go into the folder.
std::variant<Fault, NoFault> examine(Replayer& replayer, std::size_t home, const Test& test,
                                     const std::string& folder,
                                     std::optional<Build> reference = {});

// The same, but without the experiments if Oclgrind runs all of the launch and finds nothing.
std::variant<Fault, NoFault> examine_briefly(Replayer& replayer, std::size_t home, const Test& test,
                                             const std::string& folder);

// Whether Oclgrind has run it, and has had no complaint.
bool is_silent(const experiment::Output& output);

// Whether it fails in the same way, is right wherever the first is, and is as surely the driver's.
bool is_same_fault(const Fault& first, const Fault& later);

// As in "is linked, and reduce needs one source". "" if nothing stands in the way.
std::string why_irreducible(const launch::TestProgram& program,
                            const std::vector<launch::Launch>& tests);

bool has_expectations(const launch::Launch& launch);
// By their names. Throws launch::Malformed.
std::map<std::string, std::string> files_of(const std::string& stem, const Test& test);

}  // namespace clprobe::reduce
