#pragma once

#include <vector>

#include "setup/drivers.hpp"

namespace clprobe {

// What is known once each driver has been looked at alone. The further checks start from it.
struct Inquiry {
  SurveySettings settings;
  LoaderFacts loader;
  Registry registry;
  text::Strings loaded_by_loader;  // on Windows: the libraries of a process that has used it

  // A loader that chooses its own drivers stands for them, as one more.
  bool is_the_loader(const std::string& library) const {
    return !loader.takes_icd_files() && library == loader.path;
  }
  // For a worker that sees only this library.
  WorkerSetup setup_for(const std::string& library) const;
  bool has_device() const;
  // For what every machine has some of, and matters only while nothing works.
  Severity severity_of_absence() const { return has_device() ? Severity::note : Severity::hazard; }
  bool is_about_machine() const { return settings.icds.empty(); }
};

}  // namespace clprobe
