#pragma once

#include "experiment/build_ruling.hpp"
#include "experiment/program.hpp"

// What a compiler's messages say of a failed build. Nothing here builds anything.
namespace clprobe::experiment {

// The first error of a build.
struct BuildError {
  explicit BuildError(const Observation& seen);

  static std::pair<std::string, std::size_t> place_in(const std::string& message);
  std::string feature_unclaimed_by(const Claims& claims) const;

  std::string message;
  std::pair<std::string, std::size_t> position;  // the file and the line
  std::string words;
  std::string quoted;
};

// The versions of OpenCL C that -cl-std can choose.
std::vector<Version> selectable_versions(const Claims& claims);
bool offers(const Claims& claims, Version wanted);

// With its number. "" if the error is at no line of the source.
std::string quoted_line(const BuildError& error, const Program& program);
// The evidence must have its replay and its version.
void read_error(const BuildError& error, const Program& program, const Claims& claims,
                BuildEvidence& evidence);
// Once the evidence has the other drivers' opinions.
void weigh_missing_feature(const BuildError& error, std::string_view source, const Claims& claims,
                           BuildEvidence& evidence);

}  // namespace clprobe::experiment
