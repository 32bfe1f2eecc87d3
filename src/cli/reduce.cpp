#include <algorithm>

#include "cli/catalogs.hpp"
#include "cli/leads.hpp"
#include "cli/options.hpp"
#include "cli/other_devices.hpp"
#include "cli/outputs.hpp"
#include "cli/probing.hpp"
#include "cli/reduce_text.hpp"
#include "cli/reproducers.hpp"
#include "experiment/wording.hpp"
#include "launch/file_probes.hpp"
#include "model/input_error.hpp"
#include "os/paths.hpp"
#include "runner/verdict.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr double usual_reduce_seconds = 120;
// Each step is followed by checks, which take some of what is left.
constexpr double end_of_search = 0.5;
constexpr double end_of_checks = 0.65;
constexpr double last_start = 0.7;  // of a second search, with what the patch has left
constexpr double end_of_second_search = 0.8;
constexpr double end_of_patch = 0.9;

std::shared_ptr<const launch::LoadedFile> file_to_reduce(const Arguments& arguments) {
  const auto& path = sole_operand(arguments, "test file");
  if (os::is_folder(path)) throw InputError(path + " is a folder. Give one test file");
  auto [files, problems] = launch::load_files(file_choice(arguments, {path}));
  check_some_loaded(!files.empty(), problems);
  auto& file = files.front();
  if (const auto why = reduce::why_irreducible(file, file.tests); !why.empty())
    throw InputError(path + " " + why);
  return std::make_shared<const launch::LoadedFile>(std::move(file));
}

// Without its header.
std::size_t lines_of_code(const launch::TestProgram& program) {
  std::set<std::pair<std::string_view, std::size_t>> lines;
  for (const auto& token : kernel_source::tokens_of(program.program.content))
    lines.emplace(token.file, token.line);
  return lines.size();
}

class ReduceRun {
 public:
  explicit ReduceRun(const Arguments& arguments)
      : arguments_(arguments),
        file_(file_to_reduce(arguments)),
        outputs_(arguments),
        probing_(arguments) {
    if (!arguments.save_folder.empty()) folder_.emplace(arguments.save_folder);
  }

  ExitCode run() {
    auto devices = experiment::devices_in(probing_.survey);
    const auto chosen = devices.size();
    if (os::interrupted()) return ExitCode::interrupted;
    if (devices.empty())
      return refuse("no device was found. 'clprobe doctor' says why.", ExitCode::no_device);
    if (!arguments_.icds.empty() || !arguments_.devices.empty() || !arguments_.against.empty())
      add_devices(devices, devices_against(arguments_));
    // A failing compiler may dump files where it stands. Most programs hold all their headers.
    const bool may_need_folder =
        !file_->includes.unfollowed.empty() || text::contains(file_->options, "-include");
    for (auto& target : probing_.survey.targets) target.open.stays_in_folder = may_need_folder;
    for (auto& device : devices) device.target.open.stays_in_folder = may_need_folder;
    replayer_.emplace(std::move(devices), survey_settings(arguments_), probing_.settings.devices);
    const auto work = [&] {
      find_fault(chosen);
      if (fault_) search();
    };
    // The first Ctrl-C only ends the search.
    if (!replayer_->open_for_search(work, workers())) {
      os::forget_interrupt();
      was_interrupted_ = true;
      if (!reduction_ || !replayer_->open_for_search([&] { settle(effort_until(0)); }, workers()))
        return ExitCode::interrupted;
    }
    if (!fault_) return refuse(file_->path + ": " + why_not(chosen), ExitCode::gate_failed);
    if (const auto* none = std::get_if<reduce::NoFault>(&reduction_.value().smallest())) {
      no_fault_ = *none;
      return refuse(file_->path + ": " + why_not(chosen), ExitCode::gate_failed);
    }
    return hand_over();
  }

 private:
  std::size_t workers() const { return probing_.settings.devices.jobs; }

  ExitCode refuse(const std::string& reason, ExitCode status) {
    probing_.clear_progress();
    complain(reason);
    return status;
  }

  std::string why_not(std::size_t chosen) const {
    if (no_fault_.kind != reduce::NoFault::Kind::passes) return no_fault_.reason;
    return (file_->tests.empty() ? "it has no [test] to launch, and its build does not fail on "
                                 : "it does not fail on ") +
           (chosen == 1 ? replayer_->devices().front().name : "any of the devices");
  }

  // The first test that fails, on the first device on which one does.
  void find_fault(std::size_t chosen) {
    std::vector<reduce::Test> tests;
    for (const auto& launch : file_->tests) tests.push_back({file_, launch});
    if (tests.empty()) tests.push_back({file_});
    for (std::size_t device = 0; device < chosen; ++device) {
      probing_.show_progress("Checking it on " + replayer_->devices()[device].name);
      for (const auto& test : tests) {
        replayer_->set_patience(std::nullopt);
        auto found = examine_briefly(*replayer_, device, test, work_folder_.path());
        if (auto* fault = std::get_if<reduce::Fault>(&found)) {
          fault_ = std::move(*fault);
          return;
        }
        const auto& none = std::get<reduce::NoFault>(found);
        if (none.kind > no_fault_.kind) no_fault_ = none;
        if (none.kind == reduce::NoFault::Kind::own_mistake && !test.launch) break;
      }
    }
  }

  // A share of the time that the first check has left.
  reduce::Effort effort_until(double share) {
    // A year, which the clock can still count.
    constexpr double most_seconds = 3e7;
    const std::chrono::duration<double> seconds(
        arguments_.seconds > 0 ? std::min(arguments_.seconds, most_seconds) : usual_reduce_seconds);
    const auto left = seconds - (start_of_search_ - start_);
    return {start_of_search_ + std::chrono::duration_cast<reduce::Clock::duration>(left * share),
            workers(), [this](const std::string& words) { probing_.show_progress(words); }};
  }

  void settle(const reduce::Effort& effort) {
    probing_.show_progress("Checking the smallest kernel so far");
    reduction_.value().settle(effort);
  }

  void search() {
    start_of_search_ = reduce::Clock::now();
    if (!folder_) folder_.emplace("reduced");
    auto& reduction = reduction_.emplace(*replayer_, fault_.value(), work_folder_.path());
    reduction.search(effort_until(end_of_search));
    settle(effort_until(end_of_checks));
    if (std::holds_alternative<reduce::NoFault>(reduction.smallest())) return;
    seek_patch(patch_, *replayer_, *file_, arguments_.operands.front(), fault_.value(),
               reduction.tokens(), effort_until(end_of_patch));
    if (reduction.is_complete() || !effort_until(last_start).has_time()) return;
    reduction.search(effort_until(end_of_second_search));
    settle(effort_until(end_of_patch));
  }

  std::string why_unfinished() const {
    const auto& reduction = reduction_.value();
    if (was_interrupted_ && !reduction.is_complete()) return "It was interrupted";
    if (!reduction.has_started())
      return "It could not start: the fault does not show in a reformatted kernel, or candidates "
             "cannot be made safe for the GPU";
    return reduction.is_complete() ? "" : "The time ran out: --seconds gives it more";
  }

  Reduced outcome() {
    const auto& fault = std::get<reduce::Fault>(reduction_.value().smallest());
    Reduced reduced{file_->file_name, probing_.survey.report.devices[fault.home],
                    lines_of_code(*file_), fault,
                    fault.seen.failure ? result_of(fault.seen) : fault.result};
    for (const auto& witness : fault.witnesses) {
      const auto witness_name = name_of(witness, *replayer_, fault.home);
      if (!text::has(reduced.passes_on, witness_name)) reduced.passes_on.push_back(witness_name);
    }
    reduced.candidates = reduction_.value().candidates();
    reduced.why_unfinished = why_unfinished();
    reduced.patch = patch_;
    reduced.lines = lines_of_code(*fault.test.program);
    reduced.doubts = reduction_.value().doubts();
    auto& result = reduced.result;
    result.id = file_->id + ".reduced";
    result.file = file_->path;
    result.purpose = "what is left of " + file_->file_name + " passes";
    result.severity = Severity::hazard;
    result.advice = advice_in(reduced);
    if (patch_.found) result.advice_tested = true;
    result.checks = fault.result.checks;
    result.blame =
        reduced.doubts.empty() ? fault.result.blame.value_or(Blame::unknown) : Blame::unknown;
    if (!effort_until(end_of_patch).has_time() || !reduced.doubts.empty()) return reduced;
    probing_.show_progress("Looking for a probe with the same fault");
    const FailingKernel kernel{&result, fault.test.program,
                               fault.test.launch ? fault.test.launch->kernel : ""};
    point_to_probes({with_evidence(kernel, fault.evidence)}, probing_.survey.targets[fault.home],
                    probing_.settings, 3);
    return reduced;
  }

  // From a run of the very files that are saved. "" after noting why there is none.
  std::string c_program_for(const Reduced& reduced, const std::string& stem) {
    probing_.show_progress("Writing the C program");
    const os::TemporaryFolder folder;
    for (const auto& [name, content] : files_of(stem, reduced.fault.test))
      os::write_file(folder.path() + "/" + name, content);
    Catalog catalog;
    launch::add_files(catalog, {{folder.path()}});
    Reproducers reproducers(probing_.survey.targets[reduced.fault.home], reduced.device);
    std::string why_none = "it passes when it runs alone";
    for (const auto& probe : catalog.probes()) {
      auto made = reproducers.of(probe);
      if (!made.result.failed()) continue;
      if (!made.program.empty()) return std::move(made.program);
      why_none = made.why_none;
    }
    folder_.value().note_unsaved(stem + ".c", why_none);
    return "";
  }

  ExitCode hand_over() {
    // The launch is known to hang for longer than that.
    for (auto& target : probing_.survey.targets) {
      if (fault_.value().test.launch && fault_.value().seen.is(Failure::Kind::hang))
        target.setup.timeout = std::min<std::chrono::milliseconds>(
            target.setup.timeout, 2 * reduce::patience_with_a_hang);
    }
    auto reduced = outcome();
    const auto& name = file_->file_name;
    const auto wanted = name.substr(0, name.rfind('.'));
    const auto program = c_program_for(reduced, wanted);
    // The report takes out what is private.
    auto& devices = probing_.survey.report.devices;
    devices = {reduced.device};
    devices.front().results = {reduced.result};
    auto& report = probing_.finish({});
    reduced.result = devices.front().results.front();

    text::Strings saved;
    auto& folder = folder_.value();
    folder.keep(arguments_.operands.front());
    for (const auto& output : arguments_.outputs) folder.keep(output);
    const auto stem = folder.save(wanted, [&](const std::string& free_stem) {
      // Without a bug report beside it, it is a recording and no earlier result.
      if (const auto path = folder.path_of(free_stem);
          os::exists(path + ".cl") && !os::exists(path + ".md"))
        folder.keep(path + ".cl");
      auto files = files_of(free_stem, reduced.fault.test);
      if (!program.empty()) files[free_stem + ".c"] = program;
      if (patch_.found) files[free_stem + ".patch"] = patch_.found->diff;
      files[free_stem + ".md"] = bug_report_for(reduced, free_stem, files);
      saved.clear();
      for (const auto& file : files) saved.push_back(folder.path_of(file.first));
      return files;
    });
    if (stem.empty()) saved.clear();
    for (const auto* ending : {".patch", ".c"}) {
      if (!stem.empty()) folder.drop(stem + ending);
    }
    outputs_.write({&report},
                   [&](const Style& style) { return summary_of(reduced, saved, style); });
    return folder.finish(ExitCode::success);
  }

  reduce::Clock::time_point start_ = reduce::Clock::now();
  reduce::Clock::time_point start_of_search_;
  const Arguments& arguments_;
  std::shared_ptr<const launch::LoadedFile> file_;
  Outputs outputs_;
  std::optional<SaveFolder> folder_;
  Probing probing_;
  os::TemporaryFolder work_folder_;
  std::optional<experiment::Replayer> replayer_;
  reduce::NoFault no_fault_;
  std::optional<reduce::Fault> fault_;
  std::optional<reduce::Reduction> reduction_;
  reduce::PatchSearch patch_;
  bool was_interrupted_ = false;
};

ExitCode reduce_file(const Arguments& arguments) try {
  return ReduceRun(arguments).run();
} catch (const launch::Malformed& problem) {
  throw InputError(arguments.operands.front() + ": " + problem.what());
}

}  // namespace

Command reduce_command() {
  return {
      "reduce",
      "Cut a kernel that a driver gets wrong down to a few lines, and look for a patch",
      {{"FILE", "", "A test file that fails, such as one that 'watch --save' has written",
        &Arguments::operands},
       {"--against", "PATH", "Compare only with this driver, named as for --icd",
        &Arguments::against},
       {"--seconds", "N", "How long it may take (default: 120). Ctrl-C also keeps the best so far",
        &Arguments::seconds},
       {"--save", "DIR", "Write the files into this folder (default: reduced)",
        &Arguments::save_folder},
       {"--options", "TEXT", "Build options for the file", &Arguments::build_options},
       option::report_format(),
       option::output(),
       option::all(),
       option::device(),
       option::icd(),
       option::loader(),
       option::timeout(),
       option::jobs(),
       option::label()},
      {{"clprobe reduce saved/blur.cl --save bug",
        "Write a small test, a C program, a bug report and a patch into bug"}},
      reduce_file};
}

}  // namespace clprobe
