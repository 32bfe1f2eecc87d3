#pragma once

#include <vector>

#include "setup/drivers.hpp"

namespace clprobe {

// What is known once each driver has been looked at alone. The further checks start from it.
struct Inquiry {
  SurveySettings settings;
  LoaderFacts loader;
  Registry registry;

  // For a worker that sees only this library.
  WorkerSetup setup_for(const std::string& library) const;
  bool has_device() const;
  // For what every machine has some of, and matters only while nothing works.
  Severity severity_of_absence() const { return has_device() ? Severity::note : Severity::hazard; }
  bool is_about_machine() const { return settings.icds.empty(); }
};

}  // namespace clprobe
