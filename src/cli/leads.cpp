#include "cli/leads.hpp"

#include <algorithm>

#include "analysis/known.hpp"
#include "analysis/oddities.hpp"
#include "battery.hpp"
#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "kernel_source/triggers.hpp"
#include "model/input_error.hpp"
#include "model/other_gpus.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "pool/worker_process.hpp"
#include "probe/selection.hpp"
#include "runner/confirmation.hpp"
#include "runner/findings.hpp"
#include "runner/symptom.hpp"
#include "target/fit.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/paths.hpp"

namespace clprobe {
namespace {

using kernel_source::Constructs;

using PathsToShow = std::map<std::string, std::string>;  // by real path

// As the user has typed them, if they are in a kernel's folder below the working folder. Of any
// other path a report holds as little as tells the file from the others.
PathsToShow paths_to_show(const std::vector<launch::LoadedFile>& files) {
  PathsToShow shown;
  PathsToShow as_typed;
  for (const auto& file : files) {
    const auto own = os::real_path(file.path);
    const auto folder = own.substr(0, own.size() - text::path_tail(own).size());
    shown[own] = folder + file.file_name;
    for (const auto& [name, path] : file.includes.paths) shown.try_emplace(path, path);
    if (!text::is_below_working_folder(file.path)) continue;
    as_typed[own] = file.path;
    const auto typed_folder =
        file.path.substr(0, file.path.size() - text::path_tail(file.path).size());
    for (const auto& [name, path] : file.includes.paths) {
      if (path.starts_with(folder))
        as_typed.try_emplace(path, typed_folder + path.substr(folder.size()));
    }
  }
  std::set<std::string> all;
  const auto home = os::home_folder() + "/";
  for (auto& [real, path] : shown) {
    if (home.size() > 2 && path.starts_with(home)) path = "~/" + path.substr(home.size());
    all.insert(path);
  }
  const auto names = text::distinct_tails(all);
  for (auto& [real, path] : shown) path = names.at(path);
  as_typed.merge(shown);
  return as_typed;
}

void add_constructs(Constructs& all, const launch::LoadedFile& file, const PathsToShow& shown) {
  const auto& own = shown.at(os::real_path(file.path));
  const auto& paths = file.includes.paths;
  for (auto& [construct, occurrences] :
       constructs_in(kernel_source::Outline(file.program.content, file.options))) {
    auto& known = all[construct];
    for (auto& one : occurrences) {
      // A file may have line marks of its own.
      const auto path = paths.find(one.file);
      one.file = path != paths.end() ? shown.at(path->second)
                 : one.file.empty()  ? own
                                     : std::string(text::path_tail(one.file));
      known.push_back(std::move(one));
    }
  }
  for (const auto& option : text::words(file.options)) all[option].push_back({own, 1});
}

// They are no error, since another branch of an #if may be the one that counts.
void name_missing_headers(const std::vector<launch::LoadedFile>& files, const PathsToShow& shown) {
  std::set<std::string> named;
  for (const auto& file : files) {
    for (const auto& [from, line, operand] : file.includes.unfollowed) {
      if (!named.insert(operand).second) continue;
      complain(text::format(
          "{}:{}: --for cannot find the header {}, and has not searched it. Give its folder as in "
          "--options '-I DIR'",
          shown.at(file.includes.paths.at(from)), line, operand));
    }
  }
}

std::vector<Touch> touches_of(const Oddity& oddity, const DeviceReport& device,
                              const Catalog& battery, const Constructs& constructs) {
  std::set<std::pair<std::string, std::size_t>> lines;
  for (const auto& id : oddity.probes) {
    const auto* probe = battery.find(id);
    if (probe == nullptr) continue;
    const auto* result = device.result(id);
    const auto trigger =
        kernel_source::trigger_of(*probe, result != nullptr ? result->summary : "");
    for (const auto& one : trigger.occurrences_in(constructs)) lines.emplace(one.file, one.line);
  }
  std::vector<Touch> touches;
  for (const auto& [file, line] : lines) touches.push_back({file, line});
  return touches;
}

// In place of those of an earlier --for. A target has only some claims, and results of its own.
void add_fits(DeviceReport& device, const std::vector<launch::LoadedFile>& files) {
  const auto is_fit = [](const auto& one) { return one.id.ends_with(fit_suffix); };
  std::erase_if(device.results, is_fit);
  std::erase_if(device.oddities, is_fit);
  if (device.info.empty() || device.scope == target_scope) return;
  std::vector<Result> fits;
  for (const auto& file : files) fits.push_back(target::fit_of(file, Claims(device.info)));
  const auto oddities = group_into_oddities(fits);
  device.oddities.insert(device.oddities.begin(), oddities.begin(), oddities.end());
  device.results.insert(device.results.end(), fits.begin(), fits.end());
}

// Similar code is no evidence: a broken driver fails many probes, each for a reason of its own.
bool is_same_fault(const FailingKernel& kernel, const Result& result, const Evidence& evidence) {
  const auto& first = evidence.runs.front().seen.failure;
  const auto message = first ? symptom_of(*first).message : "";
  if (!kernel.message.empty() || !message.empty())
    return message == symptom_of({.message = kernel.message}).message;
  return result.outcome == kernel.result->outcome &&
         ((kernel.is_cured_unoptimised && ends_cured(evidence.runs, Run::Purpose::cure)) ||
          (kernel.is_cured_by_setting && !evidence.curing_setting.empty()));
}

// Of the probes with the kernel's fault, those whose trigger takes most.
text::Strings most_alike(const FailingKernel& kernel, const Constructs& constructs,
                         const Plan& plan, const std::vector<Evidence>& evidence,
                         const DeviceReport& device) {
  constexpr std::size_t most_related = 2;
  std::map<std::size_t, text::Strings> ids_by_rank;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto* result = device.result(plan[i].probe->id);
    if (result == nullptr || !result->failed() || result->impact == Impact::pedantic ||
        !is_same_fault(kernel, *result, evidence[i]))
      continue;
    const auto trigger = kernel_source::trigger_of(*plan[i].probe, result->summary);
    if (!trigger.is_in(constructs)) continue;
    if (auto& ids = ids_by_rank[trigger.rank]; ids.size() < most_related) ids.push_back(result->id);
  }
  return ids_by_rank.empty() ? text::Strings() : ids_by_rank.begin()->second;
}

// From one run of each.
text::Strings likeliest_failures(const Plan& plan, const std::vector<Constructs>& constructs,
                                 const Target& target, RunSettings settings) {
  settings.confirm = false;
  const auto evidence = std::move(probe_devices({target}, plan, settings).front().evidence);
  const DeviceReport device{.results = sum_up(plan, evidence, false).results};
  std::multimap<std::size_t, std::string> by_rank;
  for (const auto& planned : plan) {
    const auto* result = device.result(planned.probe->id);
    if (result == nullptr || !result->failed() || result->impact == Impact::pedantic) continue;
    const auto trigger = kernel_source::trigger_of(*planned.probe, result->summary);
    if (std::any_of(constructs.begin(), constructs.end(),
                    [&](const Constructs& one) { return trigger.is_in(one); }))
      by_rank.emplace(trigger.rank, result->id);
  }
  text::Strings ids;
  for (const auto& entry : by_rank) ids.push_back(entry.second);
  return ids;
}

}  // namespace

UsersKernels::UsersKernels(const Arguments& arguments) {
  if (arguments.kernels.empty()) return;
  const auto [files, problems] = launch::load_files(file_choice(arguments, arguments.kernels));
  if (os::interrupted()) throw Interrupted();
  if (files.empty() && !problems.empty()) throw InputError(text::join(problems, "\n"));
  for (const auto& problem : problems) complain(problem);
  has_problems_ = !problems.empty();
  auto& constructs = constructs_.emplace();
  const auto shown = paths_to_show(files);
  name_missing_headers(files, shown);
  for (const auto& file : files) {
    if (!file.program.is_binary) add_constructs(constructs, file, shown);
    if (!file.tests.empty()) test_files_.push_back(file);
    if (os::interrupted()) throw Interrupted();
  }
  if (!constructs.contains("kernel") && !constructs.contains("__kernel"))
    complain(
        "--for finds no kernel there. It reads files of OpenCL C, and not strings in host code");
}

void UsersKernels::mark(Report& report) const {
  if (!constructs_) return;
  const auto battery = probes::battery();
  for (auto& device : report.devices) {
    add_fits(device, test_files_);
    for (auto& oddity : device.oddities)
      oddity.touches = touches_of(oddity, device, battery, *constructs_);
  }
}

FailingKernel with_evidence(FailingKernel kernel, const Evidence& evidence) {
  if (evidence.runs.empty()) return kernel;
  kernel.is_cured_unoptimised = ends_cured(evidence.runs, Run::Purpose::cure);
  kernel.is_cured_by_setting = !evidence.curing_setting.empty();
  if (const auto& failure = evidence.runs.front().seen.failure)
    kernel.message = text::signature(failure->message);
  return kernel;
}

FailingKernel with_evidence(FailingKernel kernel, const experiment::Evidence& evidence) {
  if (const auto& dissent = evidence.dissent) {
    kernel.is_cured_unoptimised = dissent->is_cured_unoptimised;
    kernel.is_cured_by_setting = dissent->is_cured_by_setting;
  }
  if (const auto& failure = evidence.seen.failure)
    kernel.message = text::signature(failure->message);
  return kernel;
}

void point_to_probes(std::vector<FailingKernel> kernels, const Target& target, RunSettings settings,
                     std::optional<std::size_t> most_cures) {
  std::erase_if(kernels, [](const FailingKernel& one) {
    return !one.is_cured_unoptimised && !one.is_cured_by_setting && one.message.empty();
  });
  if (kernels.empty() || os::interrupted()) return;
  std::vector<Constructs> constructs;
  for (const auto& kernel : kernels) {
    const auto& program = kernel.program->program;
    constructs.push_back(constructs_in(
        kernel_source::Outline(program.is_binary ? "" : program.content, kernel.program->options),
        kernel.name));
  }
  const auto battery = probes::battery();
  Selection selection;
  for (const auto& probe : battery.probes()) {
    // What no recorded driver fails is not worth the wait.
    if (probe.deep || known_about(probe.id).value_or(Known()).seen_on.empty()) continue;
    const auto trigger = kernel_source::trigger_of(probe);
    if (std::any_of(constructs.begin(), constructs.end(),
                    [&](const Constructs& one) { return trigger.is_in(one); }))
      selection.only.push_back(probe.id);
  }
  if (selection.only.empty()) return;
  settings.takes_risks = false;
  if (most_cures && selection.only.size() > *most_cures) {
    selection.only = likeliest_failures(make_plan(probes_to_run(battery, selection)), constructs,
                                        target, settings);
    selection.only.resize(std::min(selection.only.size(), *most_cures));
    if (selection.only.empty()) return;
  }
  const auto plan = make_plan(probes_to_run(battery, selection));
  const auto evidence = std::move(probe_devices({target}, plan, settings).front().evidence);
  const DeviceReport device{.results = sum_up(plan, evidence, false).results};
  for (std::size_t i = 0; i < kernels.size(); ++i)
    kernels[i].result->related = most_alike(kernels[i], constructs[i], plan, evidence, device);
}

}  // namespace clprobe
