#pragma once

#include "replay/replayer.hpp"

// Oclgrind, which checks a kernel as it interprets it.
namespace clprobe::replay {

std::optional<Witness> find_inspector(const std::vector<Witness>& devices, SurveySettings settings);

struct Complained {
  std::string words;  // as in "a data race in local memory, at line 5"
  bool is_race = false;
};

// The first that Oclgrind has printed.
std::optional<Complained> mistake_in(std::string_view output);

}  // namespace clprobe::replay
