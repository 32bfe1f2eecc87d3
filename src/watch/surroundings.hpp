#pragma once

#include "setup/check.hpp"
#include "setup/survey.hpp"
#include "watch/watching.hpp"

// The set-up as the watched program has it, which may not be as clprobe has it.
namespace clprobe::watch {

// Results may be shared, so the paths of the user's files are kept apart.
struct Surroundings {
  Results results;
  text::Strings for_terminal;

  // Takes the folders out of all but its advice, which may name those of drivers and the system.
  void add(Result result);
  void add_with_private_advice(Result result);
};

struct WatchedCommand {
  const text::Strings& words;
  const Watched& watched;
  const Survey& survey;
  SurveySettings settings;
  text::Strings launched_on;  // the names of devices

  // It has done more than to look for one.
  bool has_used_a_device() const;
  std::string name() const;
  // The path of the one that clprobe uses, or "".
  std::string usual_loader() const;
};

// As the survey has it, or "".
std::string loader_path_in(const Survey& survey);

// Starts workers only if something is amiss, or the program has a loader of its own.
Surroundings examine_surroundings(const WatchedCommand& command);

// Gives the failed checks of the machine the weight that they have for this program.
void weigh_for_program(Results& of_machine, const WatchedCommand& command);

}  // namespace clprobe::watch
