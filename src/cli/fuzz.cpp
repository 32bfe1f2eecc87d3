#include <algorithm>
#include <cmath>
#include <random>

#include "analysis/known.hpp"
#include "battery.hpp"
#include "cli/gating.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/probing.hpp"
#include "cli/save_folder.hpp"
#include "fuzz/campaign.hpp"
#include "fuzz/fault_probes.hpp"
#include "fuzz/generator.hpp"
#include "kernel_source/triggers.hpp"
#include "launch/ids.hpp"
#include "model/input_error.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr double usual_fuzz_seconds = 60;

// Devices take turns, each with all workers and its share of the time.
fuzz::Budget budget_for(const Arguments& arguments, const Probing& probing, std::uint64_t seed) {
  constexpr double share_of_reducing = 0.6;
  constexpr fuzz::Seconds work_of_reducing(45);
  const auto devices = static_cast<double>(probing.survey.targets.size());
  if (arguments.count && arguments.seconds == 0)
    return {seed, *arguments.count, std::nullopt, work_of_reducing / devices};
  const fuzz::Seconds seconds((arguments.seconds > 0 ? arguments.seconds : usual_fuzz_seconds) /
                              devices);
  return {seed, arguments.count.value_or(UINT64_MAX), seconds, seconds * share_of_reducing};
}

// Confirms the faults of one device, and runs the battery's probes that could show the same.
class FaultReview {
 public:
  explicit FaultReview(const std::vector<fuzz::Fault>& faults)
      : faults_(faults), catalog_(probes::battery()) {
    for (const auto& fault : faults) ids_.push_back("fuzz." + fault.name());
    ids_ = launch::made_unique(std::move(ids_));
    Selection selection{ids_};
    selection.only.emplace_back(smoke_test_id);
    for (std::size_t i = 0; i < faults.size(); ++i) {
      const auto& ids = relatives_.emplace_back(relatives_of(faults[i]));
      selection.only.insert(selection.only.end(), ids.begin(), ids.end());
      catalog_.add(fuzz::probe_for(faults[i], ids_[i]));
    }
    plan_ = make_plan(probes_to_run(catalog_, selection));
  }

  void run(Probing& probing, std::size_t position) {
    auto run = std::move(
        probe_devices({probing.survey.targets[position]}, plan_, probing.settings).front());
    text::Strings remarks;
    for (std::size_t i = 0; i < faults_.size(); ++i) {
      // After an interrupt, and for a hang of a GPU, the first sighting has to do.
      auto& evidence = run.evidence[static_cast<std::size_t>(
          std::find_if(plan_.begin(), plan_.end(),
                       [&](const auto& one) { return one.probe->id == ids_[i]; }) -
          plan_.begin())];
      if (evidence.runs.empty() &&
          (!evidence.obstacle || evidence.obstacle->kind == Obstacle::Kind::risky))
        evidence = {.runs = {{Run::Purpose::first, faults_[i].smallest.seen}}};
      remarks.push_back(kinship_of(faults_[i], relatives_[i], run));
    }
    probing.record(position, plan_, std::move(run));
    auto& device = probing.survey.report.devices[position];
    device.facts.clear();
    std::erase_if(device.results, [](const Result& result) {
      return area_of(result.id) != "smoke" &&
             (area_of(result.id) != "fuzz" || result.outcome == Outcome::ok);
    });
    for (auto& result : device.results) {
      const auto i =
          static_cast<std::size_t>(std::find(ids_.begin(), ids_.end(), result.id) - ids_.begin());
      if (i == ids_.size() || !result.failed()) continue;
      result.summary += remarks[i];
      result.test_file = fuzz::test_file_of(faults_[i].smallest.program);
    }
  }

 private:
  // The probes whose trigger it holds: those that some recorded driver fails, and those of just one
  // of its functions.
  text::Strings relatives_of(const fuzz::Fault& fault) const {
    const auto constructs = fuzz::telling_constructs(fault);
    text::Strings ids;
    for (const auto& probe : catalog_.probes()) {
      if (probe.deep) continue;
      const bool is_worth_trying = !known_about(probe.id).value_or(Known()).seen_on.empty() ||
                                   constructs.contains(probe.trigger.text());
      if (is_worth_trying && kernel_source::trigger_of(probe).is_in(constructs))
        ids.push_back(probe.id);
    }
    return ids;
  }

  std::string kinship_of(const fuzz::Fault& fault, const text::Strings& relatives,
                         const DeviceRun& run) const {
    const bool has_message = !text::has({"", "crash", "hang"}, fault.signature);
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      const auto& id = plan_[i].probe->id;
      const auto& runs = run.evidence[i].runs;
      if (runs.empty() || !runs.front().seen.failure || !text::has(relatives, id) ||
          signature_of(runs.front().seen) != fault.signature)
        continue;
      return text::format(". The battery's {} fails here too, {}", id,
                          has_message ? "with the same message" : "on similar code");
    }
    return "";
  }

  const std::vector<fuzz::Fault>& faults_;
  Catalog catalog_;
  text::Strings ids_;
  std::vector<text::Strings> relatives_;  // of each fault
  Plan plan_;
};

void fuzz_one_device(const Arguments& arguments, Probing& probing, std::size_t position,
                     std::uint64_t seed) {
  const auto watcher = [&](const fuzz::CampaignResult& so_far, std::size_t faults,
                           bool is_reducing) {
    probing.show_progress(text::format(
        "[{}] {} kernels, {:.0f} a second, {}{}", probing.survey.report.devices[position].number,
        so_far.kernels, static_cast<double>(so_far.kernels) / so_far.searched.count(),
        text::counted(faults, "fault"), is_reducing ? "; reducing" : ""));
  };
  const auto found = fuzz::fuzz_device(probing.survey.targets[position], probing.settings.devices,
                                       budget_for(arguments, probing, seed), watcher);
  FaultReview(found.faults).run(probing, position);
  const auto milliseconds = [](fuzz::Seconds time) {
    return static_cast<std::uint64_t>(std::llround(time.count() * 1000));
  };
  auto& figures = probing.survey.report.devices[position].fuzz;
  figures = {
      {"seed", seed}, {"kernels", found.kernels}, {"milliseconds", milliseconds(found.searched)}};
  if (found.first_fault) figures["first_failure_milliseconds"] = milliseconds(*found.first_fault);
}

// With several devices, two may have a fault of one name.
void save_test_files(SaveFolder& folder, const Report& report) {
  std::set<std::string> taken;
  for (const auto& device : report.devices) {
    for (const auto& result : device.results) {
      if (result.test_file.empty()) continue;
      const auto suffix =
          taken.insert(result.id).second ? "" : text::format(".device{}", device.number);
      folder.save_file(result.id + suffix, ".cl", result.test_file);
    }
  }
}

ExitCode emit(const Arguments& arguments, std::uint64_t seed) {
  if (!arguments.count) throw InputError("--emit needs --count, the number of files to write");
  if (!arguments.outputs.empty() || !arguments.save_folder.empty() || Gates(arguments).are_any())
    throw InputError("--emit runs nothing, so it takes no gate, no -o and no --save");
  SaveFolder folder(arguments.emit_folder);
  for (std::uint64_t index = 0; index < *arguments.count && !os::interrupted(); ++index) {
    const auto file = fuzz::test_file_of(fuzz::generate(seed, index));
    if (folder.save_file(text::format("{}-{}", seed, index), ".cl", file).empty()) break;
  }
  return folder.finish(os::interrupted() ? ExitCode::interrupted : ExitCode::success);
}

ExitCode search_for_faults(const Arguments& given) {
  auto arguments = given;
  arguments.all = true;
  const auto seed = arguments.seed.value_or(std::random_device()());
  if (!arguments.emit_folder.empty()) return emit(arguments, seed);
  const Outputs outputs(arguments);
  Gates gates(arguments);
  std::optional<SaveFolder> folder;
  if (!arguments.save_folder.empty()) folder.emplace(arguments.save_folder);

  Probing probing(arguments);
  for (std::size_t i = 0; i < probing.survey.targets.size() && !os::interrupted(); ++i)
    fuzz_one_device(arguments, probing, i, seed);
  const auto& report = probing.finish({});
  if (folder) save_test_files(*folder, report);
  outputs.write(gates.material_for("this run", report));
  const auto status = os::interrupted() ? ExitCode::interrupted : gates.judge(report);
  return folder ? folder->finish(status) : status;
}

}  // namespace

Command fuzz_command() {
  return {
      "fuzz",
      "Search for compiler faults with generated kernels, and reduce each to a few lines",
      {{"--seconds", "N", "How long to search and reduce (default: 60)", &Arguments::seconds},
       {"--count", "N", "Take only the seed's first N kernels. Without --seconds, take them all",
        &Arguments::count},
       {"--seed", "N", "The same seed gives the same kernels (default: a random one)",
        &Arguments::seed},
       {"--save", "DIR", "Write a test file for each fault into this folder",
        &Arguments::save_folder},
       {"--emit", "DIR", "Write the --count generated test files into this folder, and run nothing",
        &Arguments::emit_folder},
       option::report_format(),
       option::output(),
       option::all(),
       option::impact(),
       option::device(),
       option::icd(),
       option::loader(),
       option::timeout(),
       option::jobs(),
       option::fail_on(),
       option::accept(),
       option::write_accept(),
       option::baseline(),
       option::require(),
       option::label()},
      {{"clprobe fuzz --device 1 --save faults",
        "Search one device for a minute, and keep what is found"},
       {"clprobe fuzz --seed 7 --count 100 --emit kernels", "Look at the generated kernels"}},
      search_for_faults};
}

}  // namespace clprobe
