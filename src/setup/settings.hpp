#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include "text/strings.hpp"

namespace clprobe {

// How many workers the set-up checks may spend on experiments.
enum class Effort : std::uint8_t {
  least,  // none, unless there is no device
  usual,
  most,  // also looks for further conflicts after the first
};

struct SurveySettings {
  text::Strings icds;  // none means the registered drivers
  std::string loader;
  std::chrono::milliseconds timeout{20000};
  std::size_t jobs = 1;
  bool jobs_were_asked_for = true;  // and are not merely as many as there are cores
  bool names_only = false;          // enough for a list, and quicker
  bool defers_cache_check = false;  // to avoid_damaged_cache()
  Effort effort = Effort::usual;
};

}  // namespace clprobe
