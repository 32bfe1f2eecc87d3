#include "cli/targets.hpp"

#include <mutex>
#include <set>

#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/gating.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "model/input_error.hpp"
#include "os/parallel.hpp"
#include "os/process.hpp"
#include "pool/worker_process.hpp"
#include "setup/host.hpp"
#include "target/target.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

void check_options_for_targets(const Arguments& arguments) {
  if (arguments.operands.empty()) throw InputError("--target needs a file to build");
  for (const auto& [name, is_given] : {std::pair("--device", !arguments.devices.empty()),
                                       {"--icd", !arguments.icds.empty()},
                                       {"--loader", !arguments.loader.empty()},
                                       {"--for", !arguments.kernels.empty()},
                                       {"--require", !arguments.requirements.empty()},
                                       {"--repro-dir", !arguments.repro_folder.empty()},
                                       {"--in-process", arguments.in_process},
                                       {"--quick", arguments.quick},
                                       {"--deep", arguments.deep}}) {
    if (is_given)
      throw InputError(text::format("--target uses no driver, so it does not go with {}", name));
  }
}

// The ids that --only and --skip leave. Limits need the build.
std::set<std::string> chosen_ids(const std::vector<launch::LoadedFile>& files,
                                 const Arguments& arguments) {
  Catalog catalog;
  for (const auto& file : files) {
    for (const auto& id : {file.id, file.id + ".limits"}) catalog.add({.id = id}, nullptr);
  }
  std::set<std::string> ids;
  for (const auto* probe : named_probes(catalog, {arguments.only, arguments.skip}))
    ids.insert({probe->id, probe->family});
  return ids;
}

// Adds a problem for each that has to be left out.
std::vector<target::Target> open_targets(const Arguments& arguments, launch::LoadedFiles& loaded) {
  std::vector<target::Target> targets;
  std::set<std::string> seen;
  for (const auto& typed : arguments.targets) {
    if (!seen.insert(text::lower(typed)).second) continue;
    try {
      targets.emplace_back(typed, survey_settings(arguments).timeout, loaded.files);
    } catch (const InputError& error) {
      loaded.problems.push_back(text::format("--target {}: {}", typed, error.what()));
    }
    if (os::interrupted()) throw Interrupted();
  }
  return targets;
}

void name_options_left_out(const target::Target& target,
                           const std::vector<launch::LoadedFile>& files) {
  std::set<std::string> names;
  for (const auto& file : files) {
    for (auto& name : target.options_left_out(file)) names.insert(std::move(name));
  }
  if (names.empty()) return;
  complain(text::format("{} builds without {}, which clprobe does not know as its maker's",
                        target.device().name, text::listed({names.begin(), names.end()})));
}

// By target, and then by file. A build that the user has interrupted has none.
std::vector<std::vector<Result>> build_all(const std::vector<target::Target>& targets,
                                           const std::vector<launch::LoadedFile>& files,
                                           std::size_t jobs) {
  std::vector<std::vector<Result>> all(targets.size() * files.size());
  ProgressLine progress;
  std::mutex showing;
  std::size_t started = 0;
  os::in_parallel(all.size(), jobs, [&](std::size_t i) {
    if (os::interrupted()) return;
    const auto& file = files[i % files.size()];
    {
      const std::lock_guard lock(showing);
      progress.show(text::format("{}/{} {}", ++started, all.size(), file.id));
    }
    auto results = targets[i / files.size()].results_for(file);
    if (!os::interrupted()) all[i] = std::move(results);
  });
  return all;
}

}  // namespace

ExitCode build_for_targets(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  check_options_for_targets(arguments);
  const Outputs outputs(arguments);
  Gates gates(arguments);
  auto loaded = launch::load_files(file_choice(arguments, arguments.operands));
  auto& files = loaded.files;
  check_some_loaded(!files.empty(), loaded.problems);
  const auto ids = chosen_ids(files, arguments);
  std::erase_if(files, [&](const launch::LoadedFile& file) { return !ids.contains(file.id); });
  const auto targets = open_targets(arguments, loaded);
  check_some_loaded(!targets.empty(), loaded.problems);
  for (const auto& problem : loaded.problems) complain(problem);
  for (const auto& target : targets) name_options_left_out(target, files);
  if (loaded.problems.empty()) {
    DeviceReport chosen;
    for (const auto& file : files) chosen.results.push_back({.id = file.id, .file = file.path});
    gates.check_baseline_covers(chosen, "this run");
  }

  auto built = build_all(targets, files, survey_settings(arguments).jobs);
  Report report{
      .complete = !os::interrupted(), .label = arguments.label, .host = describe_host({})};
  for (const auto& target : targets) {
    report.devices.push_back(target.device());
    report.devices.back().number = report.devices.size();
  }
  for (std::size_t i = 0; i < built.size(); ++i) {
    for (auto& result : built[i]) {
      if (ids.contains(result.id))
        report.devices[i / files.size()].results.push_back(std::move(result));
    }
  }
  report.tool["milliseconds"] = static_cast<std::uint64_t>(
      (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  finish_report(report);
  outputs.write(gates.material_for("this run", report));
  if (os::interrupted()) return ExitCode::interrupted;
  return loaded.problems.empty() ? gates.judge(report) : ExitCode::bad_input;
}

}  // namespace clprobe
