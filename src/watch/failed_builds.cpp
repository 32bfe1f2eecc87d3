#include "watch/failed_builds.hpp"

#include <algorithm>

#include "experiment/build_trials.hpp"
#include "launch/building.hpp"
#include "launch/words.hpp"
#include "launch/writer.hpp"
#include "os/paths.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "watch/refused_calls.hpp"
#include "watch/saved_programs.hpp"
#include "watch/struct_files.hpp"

namespace clprobe::watch {
namespace {

// Each takes several builds. The others stay among the failed calls.
constexpr std::size_t most_builds_judged = 4;

// From what the program itself has seen.
Result as_recorded(const FailedBuild& build, const launch::TestProgram& program) {
  const auto log = launch::without_traces_of_options(program, build.log);
  const auto error = text::first_error(log);
  return {.outcome = Outcome::odd,
          .observed = error.empty() ? status_name(build.status) : error,
          .log = text::as_log(log),
          .blame = Blame::unknown,
          .summary = "It is made of several parts, which clprobe does not build again",
          .advice = "Read the log.",
          .advice_tested = false,
          .whole_log = log != build.log ? text::as_log(build.log) : ""};
}

class BuildReview {
 public:
  BuildReview(const FailedBuild& build, std::size_t device) : build_(build), review_{device} {}

  // None if the build is not what has ended the program.
  std::optional<KernelReview> run(experiment::Replayer& replayer, const ReviewSettings& settings,
                                  const std::string& stem) {
    auto& result = review_.result = as_recorded(build_, {});
    try {
      if (!build_.program_file.empty()) {
        const auto program = read_saved_program(build_.program_file);
        judge(replayer, program);
        if (settings.save && !program.program.is_binary) {
          settings.save(stem, [&](const std::string& free_stem) {
            return std::map<std::string, std::string>{{free_stem + ".cl", text_for(program, {})}};
          });
        }
      }
    } catch (const launch::Malformed& problem) {
      review_.why_not_saved = problem.what();
      if (result.checks.empty())
        result.summary = "It was not built again: " + review_.why_not_saved;
    }
    if (!build_.has_returned && result.outcome == Outcome::odd) return std::nullopt;
    result.id = "app." + stem;
    result.call = build_.call.view();
    result.step = "build";
    result.expected = "CL_SUCCESS";
    result.summary =
        text::format("{}{}. {}", result.outcome == Outcome::odd ? "a build fails: " : "",
                     result.observed, result.summary);
    if (!build_.is_fatal) result.summary += ". The program has gone on without it";
    const bool matters = build_.is_fatal || result.blame == Blame::driver;
    result.severity = matters ? Severity::hazard : Severity::note;
    result.impact = matters ? Impact::everyday : Impact::rare;
    return std::move(review_);
  }

 private:
  void judge(experiment::Replayer& replayer, const launch::TestProgram& program) {
    auto& result = review_.result = as_recorded(build_, program);
    if (program.program.is_binary) {
      if (program.program.is_spirv) {
        result.summary = "It is SPIR-V, which may need what this device lacks";
        result.advice =
            "Check the module with spirv-val, and its capabilities against the device's.";
        return;
      }
      result.summary =
          "It is a binary, which another device or version of the driver may have made";
      result.advice = "Have the program build it from its source, as it does without a cache.";
      return;
    }
    auto [judged, is_repeated] = experiment::judge_build(replayer, program, review_.device);
    // Built alone, a compiled part also misses the functions of the others.
    const bool is_alike = build_.call.view() == "clBuildProgram" || !build_.has_returned ||
                          text::signature(judged.observed) == text::signature(result.observed);
    if (is_repeated && !is_alike) return;
    if (!is_repeated) {
      judged.outcome = result.outcome;
      judged.observed = result.observed;
      judged.log = result.log;
      judged.whole_log = result.whole_log;
    }
    result = std::move(judged);
  }

  const FailedBuild& build_;
  KernelReview review_;
};

}  // namespace

std::vector<FailedBuild> failed_builds_in(const std::string& folder, const Watched& watched) {
  std::vector<FailedBuild> all;
  const auto& board = watched.board;
  const bool has_failed = watched.status.code != 0 && !watched.was_ended;
  for (const auto& file : os::list_folder(folder)) {
    if (!file.ends_with(recording::failed_build_suffix)) continue;
    auto& build = all.emplace_back(FailedBuild{read_struct<recording::FailedBuild>(file)});
    const auto content = os::peek(file, os::file_size(file));
    build.log = content.substr(std::min(content.size(), sizeof(recording::FailedBuild)));
    const bool has_launched = board->profile.kernels.count > 0;
    build.is_fatal = build.launches_before == board->profile.kernels.count &&
                     build.builds_before == board->profile.builds.count - board->builds_failed &&
                     (fatal_call(watched) != nullptr || !has_launched);
  }
  std::sort(all.begin(), all.end(), [](const FailedBuild& a, const FailedBuild& b) {
    return std::tuple(!a.is_fatal, a.position) < std::tuple(!b.is_fatal, b.position);
  });
  for (const auto& thread : watched.threads) {
    if (thread.building == 0 || !(has_failed || watched.hung)) continue;
    all.insert(all.begin(),
               {{.program = thread.building, .place = thread.place, .call = thread.call},
                "",
                "",
                false,
                true});
  }
  std::vector<FailedBuild> distinct;
  for (auto& build : all) {
    const auto is_same = [&](const FailedBuild& other) {
      return other.program == build.program && other.place == build.place;
    };
    if (distinct.size() == most_builds_judged || build.call.view().empty() ||
        std::any_of(distinct.begin(), distinct.end(), is_same))
      continue;
    if (build.program != 0)
      build.program_file =
          text::format("{}/{}{}", folder, build.program, recording::program_suffix);
    distinct.push_back(std::move(build));
  }
  return distinct;
}

std::vector<KernelReview> review_builds(const std::vector<FailedBuild>& builds,
                                        experiment::Replayer& replayer,
                                        const ReviewSettings& settings) {
  std::vector<KernelReview> reviews;
  for (const auto& build : builds) {
    const auto device = settings.device_at(build.place);
    if (!device) continue;
    settings.show_progress("Checking a failed build");
    const auto number = reviews.empty() ? "" : text::format("-{}", reviews.size() + 1);
    if (auto review = BuildReview(build, *device).run(replayer, settings, "failed-build" + number))
      reviews.push_back(std::move(*review));
  }
  return reviews;
}

}  // namespace clprobe::watch
