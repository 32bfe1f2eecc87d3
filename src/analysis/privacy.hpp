#pragma once

#include <string>

#include "model/report.hpp"

namespace clprobe {

struct Identity {
  std::string home_folder;
  std::string user_name;
  std::string host_name;
};

// Reports get attached to public bug reports. This writes "~", "<user>" and "<host>" instead.
// Oddities copy their words from results, so group them afterwards.
void mask_identity(Report& report, const Identity& identity);

}  // namespace clprobe
