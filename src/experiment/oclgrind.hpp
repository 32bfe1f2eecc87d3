#pragma once

#include "experiment/evidence.hpp"
#include "experiment/replayer.hpp"

// Oclgrind, which checks a kernel as it interprets it.
namespace clprobe::experiment {

inline constexpr const char* oclgrind_name = "Oclgrind";

std::optional<Device> find_oclgrind(const std::vector<Device>& devices, SurveySettings settings);

Target set_up_for(Build::Inspection inspection, Target target);

struct Complaints {
  std::vector<Sign> signs;
  bool has_others = false;     // that accuse nobody, but leave the kernel in doubt
  bool was_abandoned = false;  // so none of them counts
};

Complaints complaints_in(std::string_view output);

// Whether that process of it will make no more complaints.
bool has_fallen_silent(std::string_view output);

}  // namespace clprobe::experiment
