#include "cli/probing.hpp"

#include <algorithm>

#include "analysis/fitness.hpp"
#include "battery.hpp"
#include "cli/early_answers.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "model/input_error.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "pool/in_process.hpp"
#include "runner/findings.hpp"
#include "setup/circumstances.hpp"
#include "setup/kernel_check.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

bool is_large(const Target& target) {
  const auto* claim = field(target.open.device.info, "CL_DEVICE_GLOBAL_MEM_SIZE");
  const auto* bytes = claim != nullptr ? held<std::uint64_t>(claim) : nullptr;
  return bytes != nullptr && *bytes >= std::uint64_t{16} << 30U;
}

bool has_met_trouble(const DeviceRun& run) {
  return std::any_of(run.evidence.begin(), run.evidence.end(), [](const Evidence& evidence) {
    return std::any_of(evidence.runs.begin(), evidence.runs.end(),
                       [](const Run& one) { return one.seen.failure || one.seen.is_blocked(); });
  });
}

RunSettings worker_settings(const std::vector<Target>& targets, const Arguments& arguments) {
  if (arguments.in_process) {
    for (const auto& target : targets) {
      if (target.setup.libraries == targets.front().setup.libraries) continue;
      throw InputError("--in-process can load only one driver: choose one with --device or --icd");
    }
    return {.devices = {.make_worker =
                            [](const Target& target) {
                              return in_process_worker(target, probes::battery);
                            }},
            .confirm = false};
  }
  // Each worker holds memory on its device, so only large devices get more than the usual number.
  constexpr std::size_t most_jobs_on_large_devices = 12;
  const bool may_have_more =
      arguments.jobs == 0 && std::all_of(targets.begin(), targets.end(), is_large);
  const auto workers = may_have_more ? std::min(os::core_count(), most_jobs_on_large_devices)
                                     : survey_settings(arguments).jobs;
  return {.devices = {workers, arguments.jobs == 0}, .confirm = !arguments.no_confirm};
}

}  // namespace

Probing::Probing(const Arguments& arguments, bool defers_cache_check) : arguments_(arguments) {
  if (!arguments.outputs.empty() && !arguments.in_process)
    journal_.emplace(arguments.outputs.front() + ".journal");
  if (journal_ && !journal_->unfinished().empty()) {
    // At once, since the machine may freeze again.
    const auto& reminder = reminders_.emplace_back(unfinished_run(journal_->unfinished()));
    complain(reminder.summary + ". " + reminder.advice);
  }
  progress_.emplace().show("Looking for devices");
  auto looking = survey_settings(arguments);
  looking.defers_cache_check = defers_cache_check;
  survey = survey_machine(looking);
  keep_devices(survey, arguments.devices);
  for (auto& target : survey.targets) target.open.stays_in_folder = !arguments.operands.empty();

  settings = worker_settings(survey.targets, arguments);
  settings.takes_risks = arguments.deep;
  if (journal_) settings.devices.journal = &*journal_;
  settings.progress = [this](std::size_t done, std::size_t total, const std::string& id) {
    show_progress(text::format("{}/{} {}", done, total, id));
  };
}

std::vector<DeviceRun> Probing::run(const Plan& plan, const text::Strings& essential_ids) {
  std::vector<EarlyAnswers> answers;
  for (const auto& device : survey.report.devices)
    answers.emplace_back(plan, device, is_long(plan) ? essential_ids : text::Strings());
  // A log has no use for them where the table follows at once, or where experiments are to come.
  const bool is_logged = is_long(plan) && !essential_ids.empty();
  auto telling = settings;
  telling.points_to_machine = points_to_machine;
  text::Strings held_back;  // while a damaged cache may be the cause
  telling.finished = [&](std::size_t device, std::size_t position, const auto& evidence) {
    for (const auto& line : answers[device].after(position, evidence)) {
      if (!is_logged && !progress_.value().is_shown()) continue;
      survey.has_unchecked_cache ? held_back.push_back(line) : progress_.value().leave(line);
    }
  };
  auto runs = probe_devices(survey.targets, plan, telling);
  if (std::any_of(runs.begin(), runs.end(), has_met_trouble) && avoid_damaged_cache(survey))
    return run(plan, essential_ids);
  for (const auto& line : held_back) progress_.value().leave(line);
  return runs;
}

void Probing::record(std::size_t position, const Plan& plan, DeviceRun run) {
  auto& target = survey.targets[position];
  auto& device = survey.report.devices[position];
  auto& setup = survey.report.setup;
  if (works_only_from_cache(plan, run.evidence, target)) {
    target.open.device.uncached = true;
    run = std::move(probe_devices({target}, plan, settings).front());
  }
  diagnose_smoke_failures(plan, run.evidence, target);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!plan[i].probe->file.empty())
      file_evidence[{position, plan[i].probe->id}] = run.evidence[i];
  }
  auto findings = sum_up(plan, std::move(run.evidence), arguments_.keep_logs);
  device.results = std::move(findings.results);
  device.facts = std::move(findings.facts);
  spared_ids_[device.number] = std::move(findings.spared);
  for (const auto& obstacle : findings.obstacles) report_obstacle(setup, obstacle, device);
  if (run.is_unshareable) setup.push_back(unshareable_device(device));
}

Report& Probing::finish(const text::Strings& essential_ids) {
  progress_.reset();
  settings.devices.journal = nullptr;
  journal_.reset();
  auto& report = survey.report;
  append(report.setup, std::move(reminders_));
  report.complete = !os::interrupted();
  report.label = arguments_.label;
  report.tool["milliseconds"] = static_cast<std::uint64_t>(
      (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1));
  finish_report(report);
  for (auto& device : report.devices)
    device.verdict = fitness_of(device, essential_ids, spared_ids_[device.number]);
  return report;
}

}  // namespace clprobe
