#include "watch/program_loader.hpp"

#include <algorithm>

#include "model/input_error.hpp"
#include "os/paths.hpp"
#include "runner/discovery.hpp"
#include "setup/development_files.hpp"
#include "setup/environment.hpp"
#include "setup/loader_facts.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"
#include "watch/linking.hpp"

namespace clprobe::watch {
namespace {

// The statuses with which the dynamic linker ends a program.
constexpr int version_not_found = 1;
constexpr int not_found = 127;

text::Strings all_but(text::Strings names, const text::Strings& others) {
  std::erase_if(names, [&](const std::string& name) { return text::has(others, name); });
  return names;
}

std::string offer_of(const std::string& loader) {
  return "To watch it on the devices that it has alone, give clprobe this option:\n--loader " +
         shell_word(loader);
}

class LoaderInquiry {
 public:
  LoaderInquiry(Surroundings& found, const WatchedCommand& command)
      : found_(found), command_(command) {}

  // Of a process that has reached the recorder.
  void examine_used(const Process& process) {
    const auto problem = status_ == not_found ? lazy_failure(process) : std::nullopt;
    if (problem) fail(*problem);
    if (text::has(seen_, process.loader)) return;
    seen_.push_back(process.loader);
    const Check used{check_.id, check_.expected};
    if (process.loader.empty())
      return found_.add(used.passed("Its ICD loader is linked into the program."));
    const bool is_usual = process.loader == usual_;
    found_.add(used.passed(
        text::format("The program used {}{}.",
                     is_usual ? "the same ICD loader as clprobe" : "an ICD loader of its own",
                     release_of(process.loader))));
    if (!is_usual) tell_path(process.loader);
    if (usual_.empty()) {
      return found_.add_with_private_advice(check_.failed(
          {"the program brings an ICD loader, but clprobe has none, and so no device to judge on",
           offer_of(process.loader)}));
    }
    const bool is_diverted =
        std::any_of(process.changes.begin(), process.changes.end(),
                    [](const auto& change) { return change.name == "OPENCL_VENDOR_PATH"; });
    if (!is_usual || is_diverted) compare_with_alone(process);
  }

  // Of a command that never has.
  void examine_unused() {
    const auto process = process_of(command_.words);
    const auto linking = linking_of(process, command_.settings.timeout).value_or(Linking());
    if (!linking.absent_loader.empty()) {
      if (status_ != not_found) return;
      return fail({text::format("{} cannot start: it is linked with {}, which is missing",
                                os::file_name(process.program), linking.absent_loader),
                   how_to_get(linking.absent_loader)});
    }
    if (linking.loader.empty()) return look_for_opened_name(process, linking);
    if (status_ == not_found ? !linking.is_whole()
                             : status_ == version_not_found && !linking.absent_versions.empty()) {
      tell_path(linking.loader);
      return fail(too_old(process, linking));
    }
    if (!habits_of(linking.loader).honours("OCL_ICD_VENDORS")) unsteerable(process, linking.loader);
  }

 private:
  void fail(const Problem& problem) { found_.add(check_.failed(problem)); }

  void tell_path(const std::string& loader) {
    const auto folder = habits_of(loader).vendors_folder;
    found_.for_terminal.push_back("the program's ICD loader is " + loader +
                                  (folder.empty() ? "" : ", which reads " + folder));
  }

  std::string release_of(const std::string& loader) const {
    if (loader == usual_) {
      const auto& known = command_.survey.report.host.at("loader");
      return in_brackets(known.value("name", ""), known.value("version", ""));
    }
    if (!is_loader_alone(loader)) return "";
    auto settings = command_.settings;
    settings.loader = loader;
    try {
      const auto facts = identify_loader(settings);
      return in_brackets(facts.name, facts.version);
    } catch (const InputError&) {
      return "";
    }
  }

  static std::string in_brackets(const std::string& name, const std::string& version) {
    return name.empty() ? "" : text::format(" ({} {})", name, version);
  }

  // And not a part of some larger library of the user's, which a worker has no business to run.
  static bool is_loader_alone(const std::string& path) {
    return text::contains(os::file_name(path), "OpenCL");
  }

  // None if the worker cannot tell.
  std::optional<text::Strings> devices_with(const std::string& loader, Variables variables) const {
    if (!is_loader_alone(loader)) return std::nullopt;
    const auto seen = glance({.loader = loader,
                              .environment = std::move(variables),
                              .timeout = command_.settings.timeout});
    if (!seen.deaths.empty() || !seen.loaded.loader_error.empty()) return std::nullopt;
    return seen.device_names();
  }

  std::string folder_of_drivers() const {
    for (const auto& driver : command_.survey.report.drivers) {
      if (command_.settings.icds.empty() && !driver.icd.empty() && !driver.platforms.empty())
        return os::folder_of(driver.icd) + "/";
    }
    return std::string(system_vendors_folder) + "/";
  }

  // clprobe has shown the loader its own drivers, so the program may have fared better than alone.
  void compare_with_alone(const Process& process) {
    auto variables = process.changes;
    const auto alone = devices_with(process.loader, variables);
    variables.push_back({"OCL_ICD_VENDORS", folder_of_drivers()});
    const auto steered = alone ? devices_with(process.loader, variables) : std::nullopt;
    if (!alone || !steered) return;
    const auto lost = all_but(*steered, *alone);
    const auto gained = all_but(*alone, *steered);
    // With --icd, it is the user who has chosen the drivers.
    const bool is_chosen = !command_.settings.icds.empty();
    if (lost.empty() && (gained.empty() || is_chosen)) return;
    const bool has_used_lost = std::any_of(lost.begin(), lost.end(), [&](const auto& device) {
      return std::any_of(command_.launched_on.begin(), command_.launched_on.end(),
                         [&](const auto& name) { return text::contains(device, name); });
    });
    const bool matters = alone->empty() || has_used_lost || steered->empty();
    Problem problem{
        text::format("without clprobe, {} finds {}: its ICD loader looks for drivers in another "
                     "folder. In this run it saw the drivers that clprobe has named instead",
                     os::file_name(process.program),
                     alone->empty() ? "no device" : "only " + text::listed(*alone)),
        text::format("With this, that loader found {}:\nexport OCL_ICD_VENDORS={}",
                     text::listed(lost), shell_word(folder_of_drivers())),
        matters && !is_chosen ? Severity::hazard : Severity::note};
    if (!gained.empty() && !is_chosen) {
      problem.advice = offer_of(process.loader);
      return found_.add_with_private_advice(check_.failed(problem));
    }
    fail(problem);
  }

  std::optional<Problem> lazy_failure(Process process) const {
    // The path may have been relative to a working folder that is not known.
    process.changes.push_back({"LD_PRELOAD", process.loader});
    const auto linking = linking_of(process, command_.settings.timeout);
    if (!linking || linking->absent_functions.empty()) return std::nullopt;
    return too_old(process, *linking);
  }

  Problem too_old(Process process, const Linking& linking) const {
    auto lacks = linking.absent_functions;
    for (const auto& version : linking.absent_versions)
      lacks.push_back("the symbol version " + version);
    const bool is_usual = os::real_path(linking.loader) == usual_;
    Problem problem{
        text::format("the dynamic linker has ended {}: {} lacks {}", os::file_name(process.program),
                     is_usual ? "the ICD loader" : "its own ICD loader", text::listed(lacks)),
        "Install a newer loader, and remove any older libOpenCL that the program brings or that "
        "LD_LIBRARY_PATH names."};
    if (is_usual || usual_.empty()) return problem;
    process.changes.push_back({"LD_PRELOAD", usual_});
    if (const auto cured = linking_of(process, command_.settings.timeout);
        cured && !cured->libraries.empty() && cured->is_whole()) {
      problem.advice =
          "This loader has all that the program needs:\nexport LD_PRELOAD=" + shell_word(usual_);
    }
    return problem;
  }

  void unsteerable(const Process& process, const std::string& loader) {
    tell_path(loader);
    const auto alone = devices_with(loader, process.changes);
    const bool has_other = !usual_.empty() && os::real_path(loader) != usual_;
    fail({text::format("the libOpenCL of {} {}ignores OCL_ICD_VENDORS, so clprobe sees none of its "
                       "calls",
                       os::file_name(process.program),
                       alone && alone->empty() ? "finds no device. It also " : ""),
          has_other ? "Start it with this loader:\nexport LD_PRELOAD=" + shell_word(usual_)
                    : how_to_get("libOpenCL.so.1")});
  }

  // A program that calls dlopen() has the name somewhere in its files.
  void look_for_opened_name(const Process& process, const Linking& linking) {
    const auto can_open = [&](const std::string& name) {
      const auto home = os::folder_of(process.program);
      return os::exists(home + "/" + name) || os::exists(home + "/../lib/" + name) ||
             can_open_loader({.loader = name,
                              .environment = process.changes,
                              .timeout = command_.settings.timeout});
    };
    if (can_open(link_library)) return;
    auto files = linking.libraries;
    files.push_back(process.program);
    // As for the script of an interpreter.
    files.insert(files.end(), command_.words.begin() + 1, command_.words.end());
    const auto is_named = [&](std::string_view name) {
      return std::any_of(files.begin(), files.end(),
                         [&](const std::string& file) { return names_library(file, name); });
    };
    const bool falls_back = is_named(loader_library);
    if (falls_back ? can_open(loader_library) : !is_named(link_library)) return;
    const std::string name = falls_back ? loader_library : link_library;
    fail({text::format("{} seems to open the ICD loader by the name {}, and no library here has "
                       "that name",
                       os::file_name(process.program), name),
          how_to_get(name)});
  }

  Surroundings& found_;
  const WatchedCommand& command_;
  const Check check_{"setup.program-loader", "the program's ICD loader serves it", command_.name()};
  const std::string usual_ = command_.usual_loader();
  const int status_ = command_.watched.status.code;
  text::Strings seen_;
};

}  // namespace

void check_program_loader(Surroundings& found, const WatchedCommand& command) {
  LoaderInquiry inquiry(found, command);
  for (const auto& process : command.watched.processes) inquiry.examine_used(process);
  if (command.watched.processes.empty() && command.watched.threads.empty())
    inquiry.examine_unused();
}

}  // namespace clprobe::watch
