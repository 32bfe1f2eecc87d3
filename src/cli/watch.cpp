#include <algorithm>

#include "analysis/gates.hpp"
#include "cli/catalogs.hpp"
#include "cli/gating.hpp"
#include "cli/leads.hpp"
#include "cli/options.hpp"
#include "cli/other_devices.hpp"
#include "cli/outputs.hpp"
#include "cli/probing.hpp"
#include "cli/reduce_text.hpp"
#include "cli/save_folder.hpp"
#include "model/input_error.hpp"
#include "os/paths.hpp"
#include "text/format.hpp"
#include "watch/chosen_launches.hpp"
#include "watch/failed_builds.hpp"
#include "watch/host_results.hpp"
#include "watch/profiles.hpp"
#include "watch/program_results.hpp"
#include "watch/recorder_image.hpp"
#include "watch/refused_calls.hpp"
#include "watch/review.hpp"
#include "watch/surroundings.hpp"
#include "watch/unseen.hpp"

namespace clprobe {
namespace {

constexpr std::uint64_t usual_launch_mebibytes = 128;

// If a kernel ends in the same way by itself, the program's end is that kernel's finding.
void trace_to_kernel(Result& end, const std::vector<watch::KernelReview>& reviews) {
  for (const auto& review : reviews) {
    const auto& kernel = review.result;
    const bool has_wild_handle =
        kernel.mistake == Mistake::argument && end.outcome == Outcome::crashed;
    if (kernel.outcome != end.outcome && !has_wild_handle) continue;
    end.cause = kernel.id;
    end.blame = kernel.blame;
    end.mistake = kernel.mistake;
    return;
  }
}

text::Strings own_command_line() {
  const auto line = os::peek("/proc/self/cmdline", SIZE_MAX);
  if (line.empty()) return {"clprobe", "watch", "..."};
  const auto words = text::split(line, '\0');
  return {words.begin(), words.end() - 1};
}

// An error that has come late is the finding of the kernel that brought the device down, and a
// released handle or a failed build has a finding too. A kernel that crashes by itself explains a
// crash better than a refused call does.
void trace_failed_calls(watch::Watched& watched, const std::vector<watch::KernelReview>& reviews) {
  for (auto& call : watched.failed_calls) {
    for (const auto& review : reviews) {
      if (call.may_be_late && review.late_error && review.late_error->status == call.status)
        call.cause = review.result.id;
      if (review.result.id == "app.failed-build" && review.result.call == call.call &&
          call.is_failed_build())
        call.cause = review.result.id;
      call.is_overcome |=
          review.result.outcome == Outcome::crashed && !watched.status.crash.empty();
    }
    trace_to_host(call, watched);
  }
}

bool may_come_from_a_launch(const Result& result, const watch::Watched& watched) {
  const auto* fatal = result.id == fatal_call_id ? watch::fatal_call(watched) : nullptr;
  return result.cause.empty() &&
         (result.id == program_end_id || (fatal != nullptr && fatal->may_be_late));
}

class WatchRun {
 public:
  // Damage in PoCL's cache makes something fail, so the cache is read only once something has. What
  // has been saved by then could not be taken back.
  WatchRun(const Arguments& arguments, std::optional<SaveFolder>& saved)
      : arguments_(arguments),
        saved_(saved),
        chosen_(watch::parse_chosen(arguments.launches)),
        probing_(arguments, !saved) {
    for (auto& target : survey_.targets) target.open.stays_in_folder = false;
    // Before the command runs, so that a mistake in --against costs nothing.
    if (!arguments.icds.empty() || !arguments.against.empty()) others_ = devices_against(arguments);
  }

  const Report& run() {
    if (os::interrupted()) throw Interrupted();
    probing_.clear_progress();
    watched_ = watch::watch_command(watch_settings(), folder_.path());
    // The first Ctrl-C only ends the command.
    os::forget_interrupt();
    auto& command = survey_.report.command;
    command["name"] = watch::program_name(arguments_.operands.front(), watched_.processes);
    command["status"] = std::uint64_t{static_cast<std::uint32_t>(watched_.status.code)};
    if (watched_.ran_out_of_time) command["ended_by"] = "seconds";
    const auto profile = watch::profile_of_run(watched_.board->profile, watched_.milliseconds);
    command["profile"] = profile;
    if (watched_.survivors > 0 && watched_.survivors_with_opencl == 0 &&
        arguments_.format == "table")
      complain("a process has outlived the command. If it launches kernels, they are not seen");
    if (watched_.status.code != 0 || !watched_.failed_calls.empty() ||
        watched_.board->builds_failed > 0)
      avoid_damaged_cache(survey_);
    watch::RecordedLaunches recorded(folder_.path(), *watched_.board);
    report_surroundings(recorded);
    for (auto& words : watch::complaints_about(chosen_, recorded))
      for_terminal_.push_back(std::move(words));
    auto reviews = review(recorded);
    report_caches(reviews);
    add_guesses(reviews);
    for (auto& [place, result] : host_results(watched_)) {
      if (const auto device = device_at(place)) reviews.push_back({*device, std::move(result)});
    }
    trace_failed_calls(watched_, reviews);
    for (auto& [place, result] : program_results(watched_, survey_.report.devices)) {
      if (result.id == program_end_id) trace_to_kernel(result, reviews);
      if (result.id == program_end_id) trace_to_host(result, watched_);
      if (may_come_from_a_launch(result, watched_)) advise_to_choose(result, recorded);
      // A call may have failed on a platform without devices.
      const auto device = device_at(place).value_or(reviews.empty() ? 0 : reviews.front().device);
      if (device < survey_.targets.size()) reviews.push_back({device, std::move(result)});
    }
    if (auto note = watch::note_on_time(profile); note && !reviews.empty())
      reviews.push_back({reviews.front().device, std::move(*note)});
    fill_in(std::move(reviews));
    return probing_.finish({});
  }

  // What names the user's folders and arguments, and so is in no report.
  const text::Strings& for_terminal() const { return for_terminal_; }

 private:
  watch::WatchSettings watch_settings() const {
    constexpr std::uint64_t most_mebibytes = 1U << 20U;
    return {arguments_.operands,
            survey_.loaded_libraries,
            std::min(arguments_.max_size.value_or(usual_launch_mebibytes), most_mebibytes) << 20U,
            arguments_.seconds,
            arguments_.timeout,
            [this](const recording::Thread& thread) {
              complain(text::format(
                  "for {:g} s the program has been {}. Ctrl-C ends it, and gives the report",
                  arguments_.timeout, watch::whereabouts_of(thread)));
            },
            caches(),
            chosen_,
            !arguments_.icds.empty()};
  }

  watch::Caches caches() const {
    using enum watch::Caches;
    return arguments_.from_source ? hidden : arguments_.keep_caches ? kept : off_in_libraries;
  }

  void advise_to_choose(Result& result, const watch::RecordedLaunches& recorded) const {
    const auto options = watch::options_for_last_launches(recorded, *watched_.board);
    if (!options.empty()) {
      result.advice = "To judge the launches that were under way, watch it again with " + options +
                      ". " + result.advice;
    }
  }

  void report_surroundings(const watch::RecordedLaunches& recorded) {
    watch::WatchedCommand command{arguments_.operands, watched_, survey_,
                                  survey_settings(arguments_)};
    const auto used = devices_used(recorded);
    for (const auto& device : used) {
      if (device) command.launched_on.push_back(survey_.report.devices[*device].name);
    }
    auto& setup = survey_.report.setup;
    weigh_for_program(setup, command);
    auto [results, for_terminal] = examine_surroundings(command);
    setup.insert(setup.begin(), results.begin(), results.end());
    for_terminal_ = std::move(for_terminal);
    if (auto unseen = watch::check_for_unseen(
            watched_, {!used.empty(), used.contains(std::nullopt)}, survey_.report))
      setup.push_back(std::move(*unseen));
  }

  std::set<std::optional<std::size_t>> devices_used(const watch::RecordedLaunches& recorded) const {
    std::set<std::optional<std::size_t>> used;
    for (const auto& one : recorded.entries()) used.insert(device_at(one.launch.place));
    return used;
  }

  void report_caches(const std::vector<watch::KernelReview>& reviews) {
    const auto is_binary = [](const watch::KernelReview& one) { return one.evidence.is_binary; };
    const bool has_used_binaries =
        watched_.board->has_loaded_binary && std::any_of(reviews.begin(), reviews.end(), is_binary);
    survey_.report.setup.push_back(describe_caches(caches(), has_used_binaries));
    if (!has_used_binaries) return;
    for_terminal_.push_back(
        arguments_.from_source || !watch::can_hide_caches
            ? "the program has loaded kernels as binaries, which allow few checks. If it has a "
              "cache, move that "
              "aside or turn it off with an option of the program's"
            : "the program has loaded kernels as binaries, which allow few checks. This hides its "
              "cache for one run, and leaves the files alone:\n" +
                  watch::command_for_source(own_command_line()));
  }

  std::optional<std::size_t> device_at(const recording::Place& place) const {
    if (place.driver >= survey_.loaded_libraries.size()) return std::nullopt;
    const auto& library = survey_.loaded_libraries[place.driver];
    // A platform whose driver is not known has its place in the loader's list.
    const bool is_loader = library == watch::loader_path_in(survey_);
    const Target wanted{{is_loader ? text::Strings() : text::Strings{library}},
                        {{place.platform, place.device}}};
    for (std::size_t i = 0; i < survey_.targets.size(); ++i) {
      if (is_same_device(survey_.targets[i], wanted)) return i;
    }
    return std::nullopt;
  }

  std::vector<watch::KernelReview> review(watch::RecordedLaunches& recorded) {
    const auto builds = watch::failed_builds_in(folder_.path(), watched_);
    auto used = devices_used(recorded);
    for (const auto& one : builds) used.insert(device_at(one.place));
    if (used.empty()) return {};
    // Those that the program has used keep their order, and come first.
    auto all = experiment::devices_in(survey_);
    std::vector<experiment::Device> devices;
    positions_.clear();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!used.contains(i) && !arguments_.against.empty()) continue;
      positions_.push_back(i);
      devices.push_back(all[i]);
    }
    add_devices(devices, others_);
    experiment::Replayer replayer(std::move(devices), survey_settings(arguments_),
                                  probing_.settings.devices);
    const auto replayed_at = [&](const recording::Place& place) -> std::optional<std::size_t> {
      const auto found = std::find(positions_.begin(), positions_.end(), device_at(place));
      if (found == positions_.end()) return std::nullopt;
      return found - positions_.begin();
    };
    watch::ReviewSettings settings{
        .device_at = replayed_at,
        .was_ended = watched_.was_ended,
        .takes_risks = arguments_.deep,
        .show_progress = [this](const std::string& words) { probing_.show_progress(words); }};
    if (saved_) {
      settings.save = [&folder = *saved_](const std::string& stem, const auto& files_for) {
        return folder.save(stem, files_for);
      };
    }
    std::vector<watch::KernelReview> reviews;
    replayer.open_for([&] {
      reviews = review_builds(builds, replayer, settings);
      review_kernels(recorded, replayer, settings, reviews);
    });
    if (replayer.has_seen_failure() && avoid_damaged_cache(survey_)) return review(recorded);
    for (auto& one : reviews) one.device = positions_[one.device];
    return reviews;
  }

  // Only the devices that the program has used stay in the report.
  void fill_in(std::vector<watch::KernelReview> reviews) {
    const auto smoke = smoke_chain();
    const auto plan = make_plan(probes_to_run(smoke, {}));
    auto& devices = survey_.report.devices;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      const auto is_here = [&](const watch::KernelReview& one) { return one.device == i; };
      if (!reviews.empty() && std::none_of(reviews.begin(), reviews.end(), is_here)) continue;
      auto& results = devices[i].results;
      do {
        probing_.record(
            i, plan,
            std::move(probe_devices({survey_.targets[i]}, plan, probing_.settings).front()));
      } while (std::any_of(results.begin(), results.end(), std::mem_fn(&Result::failed)) &&
               avoid_damaged_cache(survey_));
      for (auto& result : results) {
        if (result.failed()) result.blame = Blame::unknown;
      }
      std::vector<FailingKernel> failing;
      results.reserve(results.size() + reviews.size());
      for (auto& one : reviews) {
        if (one.device != i) continue;
        auto& added = results.emplace_back(std::move(one.result));
        if (saved_ && !one.why_not_saved.empty())
          saved_->note_unsaved(added.subject.empty() ? added.id : added.subject, one.why_not_saved);
        if (!one.program) continue;
        failing.push_back(with_evidence({&added, one.program, added.subject}, one.evidence));
        if (!reduce::why_irreducible(*one.program, {one.launch}).empty() ||
            (saved_ && one.saved_stem.empty()))
          continue;
        for_terminal_.push_back(
            saved_ ? hint_to_reduce(saved_->path_of(one.saved_stem + ".cl"), devices[i], arguments_)
                   : "watch it again with --save DIR, and 'clprobe reduce' can cut " +
                         added.subject + " down and look for a patch");
      }
      point_to_probes(failing, survey_.targets[i], probing_.settings);
    }
    if (!reviews.empty())
      std::erase_if(devices, [](const DeviceReport& device) { return device.results.empty(); });
  }

  const Arguments& arguments_;
  std::optional<SaveFolder>& saved_;
  std::vector<recording::ChosenLaunches> chosen_;
  Probing probing_;
  Survey& survey_ = probing_.survey;
  std::vector<experiment::Device> others_;
  os::TemporaryFolder folder_;
  watch::Watched watched_;
  text::Strings for_terminal_;
  std::vector<std::size_t> positions_;  // in the survey, of the replayer's first devices
};

ExitCode watch_program(const Arguments& arguments) {
  if (watch::recorder_image().empty())
    throw InputError(
        "watch works only on Linux and Windows. Elsewhere, write a test file for 'clprobe run'");
  if (arguments.operands.empty())
    throw InputError("give a command to watch, as in 'clprobe watch -- ./app'");
  if (arguments.keep_caches && arguments.from_source)
    throw InputError("--keep-caches and --from-source contradict each other");
  if (arguments.from_source && !watch::can_hide_caches)
    throw InputError(
        "--from-source needs Linux, since Windows cannot hide a folder from one program. Move the "
        "program's cache aside instead");
  const Outputs outputs(arguments, stderr);
  Gates gates(arguments);
  std::optional<SaveFolder> saved;
  if (!arguments.save_folder.empty()) saved.emplace(arguments.save_folder);
  WatchRun watching(arguments, saved);
  const auto& report = watching.run();
  outputs.write(gates.material_for("this run", report));
  if (arguments.format == "table") {
    for (const auto& words : watching.for_terminal()) complain(words);
  }
  if (saved && saved->has_saved() && arguments.format == "table")
    complain("the files in " + arguments.save_folder +
             " hold the program's source and its data. Look at them before you share them");
  if (os::interrupted()) return ExitCode::interrupted;
  const auto status = gates.judge(report);
  return saved ? saved->finish(status) : status;
}

}  // namespace

Command watch_command() {
  auto format = option::report_format();
  format.help = "What goes to stderr (default: table)";
  return {
      "watch",
      "Run a program, check its kernel launches, and say whether it or the driver is wrong",
      {{"COMMAND...", "", "The program and its arguments, after --", &Arguments::operands},
       {"--against", "PATH", "Compare only with this driver, named as for --icd",
        &Arguments::against},
       {"--save", "DIR", "Write a test file for each kernel. They hold your source and your data",
        &Arguments::save_folder},
       {"--max-size", "MIB",
        "Record launches of up to this much memory (default: 128), and 16 times that in all",
        &Arguments::max_size},
       {"--launch", "KERNEL:N", "Also judge this launch of a kernel, or those from N-M",
        &Arguments::launches},
       {"--seconds", "N", "End the program after this long", &Arguments::seconds},
       {"--keep-caches", "", "Let PyOpenCL, OpenCV and others use their caches of kernels",
        &Arguments::keep_caches},
       {"--from-source", "",
        "Hide the program's own cache of kernels too, and leave its files alone",
        &Arguments::from_source},
       {"--deep", "", "Replay a launch that has hung on GPUs too", &Arguments::deep},
       format,
       option::output(),
       option::all(),
       option::impact(),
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
      {{"clprobe watch -- ./app input.png",
        "Find the kernel that goes wrong, and whose fault that is"},
       {"clprobe watch --save tests -- python3 train.py", "Also keep each launch as a test file"}},
      watch_program};
}

}  // namespace clprobe
