#include "watch/surroundings.hpp"

#include <algorithm>

#include "model/input_error.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "setup/libraries.hpp"
#include "setup/load_errors.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"
#include "text/redaction.hpp"
#include "watch/attachment.hpp"
#include "watch/linking.hpp"
#include "watch/program_loader.hpp"

namespace clprobe::watch {
namespace {

// While it lives, this process and its workers have the changed variables.
class BorrowedEnvironment {
 public:
  explicit BorrowedEnvironment(const Variables& changes) {
    for (const auto& [name, value] : changes) {
      before_.insert(before_.begin(), {name, os::environment_variable(name)});
      os::set_environment_variable(name, value);
    }
  }
  ~BorrowedEnvironment() {
    for (const auto& [name, value] : before_) os::set_environment_variable(name, value);
  }
  BorrowedEnvironment(const BorrowedEnvironment&) = delete;
  BorrowedEnvironment& operator=(const BorrowedEnvironment&) = delete;

 private:
  Variables before_;
};

// Null unless it has a device when clprobe loads it. Otherwise the machine's checks tell of it.
const Target* target_of(const Survey& survey, const std::string& library) {
  const auto found = std::find_if(survey.targets.begin(), survey.targets.end(), [&](auto& target) {
    return text::has(target.setup.libraries, library);
  });
  return found != survey.targets.end() ? &*found : nullptr;
}

// For a library that the process already has, in an older release than the driver needs.
std::optional<Problem> shadowed_library(const LoadFailure& failure, const Target& target) {
  const auto [culprit, version] = absent_version(failure.error);
  if (version.empty()) return std::nullopt;
  const auto name = os::file_name(culprit);
  const bool is_own = !is_in_system_folder(culprit);
  Problem problem{
      text::format("it needs {} of {}, and the program has loaded {} copy of that library, which "
                   "is too old",
                   version, name, is_own ? "its own" : "the system's"),
      "Update that copy of " + name + "."};
  for (const auto& path : glance(target.setup).found.libraries) {
    if (library_stem(path) != library_stem(culprit)) continue;
    problem.advice = (is_own ? "Remove the program's copy, or start it" : "Start the program") +
                     std::string(" with the one that the driver works with:\nexport LD_PRELOAD=") +
                     shell_word(os::real_path(os::folder_of(path)) + "/" + os::file_name(path));
  }
  return problem;
}

Problem why_not_loaded(const LoadFailure& failure, const Target& target) {
  if (auto problem = shadowed_library(failure, target)) return *problem;
  return {failure.error == recording::ended_while_loading
              ? "that process has ended while the driver was being loaded"
          : failure.error.empty() ? "it offers no platform there"
                                  : failure.error,
          advice_on_unloaded_driver()};
}

bool has_failed_by_itself(const Watched& watched) {
  const auto& status = watched.status;
  return !watched.was_ended && status.code != 0 && !os::is_ended_from_outside(status);
}

void check_drivers(Surroundings& found, const WatchedCommand& command) {
  const auto& survey = command.survey;
  text::Strings seen;
  for (const auto& process : command.watched.processes) {
    for (const auto& failure : process.failures) {
      const auto* target = target_of(survey, failure.library);
      if (target == nullptr || text::has(seen, failure.library)) continue;
      const bool has_ended = failure.error == recording::ended_while_loading;
      if (has_ended && !has_failed_by_itself(command.watched)) continue;
      seen.push_back(failure.library);
      auto problem = why_not_loaded(failure, *target);
      problem.summary = text::format(
          "{} does not see {}. That driver works for clprobe, but not in the program's process: {}",
          os::file_name(process.program),
          survey.report.devices[target - survey.targets.data()].name, problem.summary);
      problem.severity = command.has_used_a_device() ? Severity::note : Severity::hazard;
      auto result = Check{"setup.program-driver", "the driver loads in the program's process",
                          os::file_name(failure.library)}
                        .failed(problem);
      result.step = "load";
      result.log = has_ended ? "" : failure.error;
      if (!result.log.empty())
        found.for_terminal.push_back("the dynamic linker has said: " + failure.error);
      found.add(std::move(result));
    }
  }
}

// The doctor's checks, with the variables that the command has given to its process.
void check_with_its_variables(Surroundings& found, const WatchedCommand& command,
                              const Process& process) {
  const BorrowedEnvironment borrowed(process.changes);
  const auto& known = command.survey.report.setup;
  auto settings = command.settings;
  // That variable overrules --icd.
  if (std::any_of(process.changes.begin(), process.changes.end(),
                  [](const auto& change) { return change.name == "OCL_ICD_VENDORS"; }))
    settings.icds.clear();
  auto survey = survey_machine(settings);
  for (auto& result : survey.report.setup) {
    const auto is_it = [&](const Result& other) {
      return other.failed() && other.id == result.id && other.subject == result.subject;
    };
    if (!result.failed() || std::any_of(known.begin(), known.end(), is_it)) continue;
    result.summary = "with the variables that the command sets, " + result.summary;
    found.add_with_private_advice(std::move(result));
  }
}

}  // namespace

void Surroundings::add(Result result) {
  for (auto* words : {&result.summary, &result.observed, &result.log, &result.subject})
    *words = text::without_folders(*words);
  if (result.failed()) result.blame = Blame::setup;
  results.push_back(std::move(result));
}

void Surroundings::add_with_private_advice(Result result) {
  if (text::contains(result.advice, "/")) {
    for_terminal.push_back(result.id + ": " + result.advice);
    result.advice = text::without_folders(result.advice) +
                    "\n# The terminal has this with its folders, below the report";
  }
  add(std::move(result));
}

bool WatchedCommand::has_used_a_device() const {
  const text::Strings looking{"clGetPlatformInfo", "clGetDeviceIDs", "clGetDeviceInfo",
                              "clCreateContextFromType",
                              "clGetExtensionFunctionAddressForPlatform"};
  return !launched_on.empty() ||
         std::any_of(watched.threads.begin(), watched.threads.end(),
                     [&](const auto& thread) { return !text::has(looking, thread.call.view()); });
}

std::string WatchedCommand::name() const { return os::file_name(words.front()); }

std::string WatchedCommand::usual_loader() const {
  const auto path = loader_path_in(survey);
  return path.empty() ? "" : os::real_path(path);
}

std::string loader_path_in(const Survey& survey) {
  const auto* loader = field(survey.report.host, "loader");
  return loader != nullptr ? loader->value("path", "") : "";
}

Surroundings examine_surroundings(const WatchedCommand& command) {
  Surroundings found;
  try {
    check_drivers(found, command);
    check_program_loader(found, command);
    auto processes = command.watched.processes;
    if (processes.empty() && has_failed_by_itself(command.watched))
      processes.push_back(process_of(command.words));
    const auto changed = std::find_if(processes.begin(), processes.end(),
                                      [](const Process& one) { return !one.changes.empty(); });
    if (!command.has_used_a_device() && changed != processes.end())
      check_with_its_variables(found, command, *changed);
  } catch (const Interrupted&) {
    return found;
  } catch (const InputError&) {
    // With the program's variables, clprobe's own options may name nothing.
    return found;
  }
  return found;
}

void weigh_for_program(Results& of_machine, const WatchedCommand& command) {
  for (auto& result : of_machine) {
    if (!result.failed()) continue;
    const bool is_unloadable =
        (result.id == "setup.driver" && result.outcome == Outcome::odd && result.step == "load") ||
        result.id == "setup.libstdcxx";
    if (is_unloadable && command.has_used_a_device()) {
      result.severity = Severity::note;
      result.impact = Impact::rare;
    }
    // Whether the C++ runtime has mattered shows in the program's own process.
    const bool hides_device = !text::has({"setup.libstdcxx", "setup.duplicate"}, result.id);
    const bool has_sought_in_vain =
        !command.has_used_a_device() &&
        (command.survey.targets.empty() || !command.watched.processes.empty());
    if (result.severity > Severity::note && hides_device && has_sought_in_vain)
      result.blame = Blame::setup;
  }
}

}  // namespace clprobe::watch
