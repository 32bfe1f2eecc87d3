#pragma once

#include "experiment/program.hpp"
#include "experiment/ruling.hpp"

// From a ruling to words. They hold no source, no options and no path.
namespace clprobe::experiment {

// The names of experiments in Result::checks.
namespace check {
inline constexpr const char* repeat = "repeat";
inline constexpr const char* bounds = "bounds";
inline constexpr const char* flags = "buffer flags";
inline constexpr const char* unwritten = "unwritten memory";
inline constexpr const char* unwritten_arguments = "unwritten arguments";
inline constexpr const char* local = "local memory";
inline constexpr const char* order = "order";
inline constexpr const char* unoptimised = "-cl-opt-disable";
}  // namespace check

inline const std::string passed = check_passed;
inline const std::string failed = check_failed;
std::string not_run(std::string_view why);
std::string not_run(const Observation& seen);
inline std::string_view why_no_source(const Program& program) {
  return program.is_spirv() ? "it is SPIR-V, and not source"
                            : "the program has loaded it as a binary";
}
inline constexpr std::string_view free_group_size = "the driver chooses the size of its groups";

// Within a sentence, and among the checks.
std::string name_of(const Build& build, const Replayer& replayer, std::size_t home);
std::string check_name_of(const Build& build, const Replayer& replayer, std::size_t home);

// Without an id.
Result result_for(const Ruling& ruling, const Evidence& evidence);
// For ruling_on_recording(). `driver` has made the recording.
Result result_for_recording(const Ruling& ruling, const Evidence& evidence,
                            const std::string& driver, const std::string& home);

}  // namespace clprobe::experiment
