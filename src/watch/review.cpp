#include "watch/review.hpp"

#include <algorithm>

#include "experiment/guesses.hpp"
#include "experiment/wording.hpp"
#include "launch/ids.hpp"
#include "opencl/headers.hpp"
#include "text/format.hpp"
#include "watch/foreign_arguments.hpp"
#include "watch/profiles.hpp"
#include "watch/replays.hpp"

namespace clprobe::watch {
namespace {

using Entry = RecordedLaunches::Entry;
using Kind = experiment::Ruling::Kind;

struct KernelLaunches {
  std::size_t device;
  std::string name;
  std::vector<const Entry*> entries;
  std::string id_piece;
};

std::vector<KernelLaunches> by_kernel(const RecordedLaunches& recorded,
                                      const ReviewSettings& settings) {
  std::vector<KernelLaunches> kernels;
  std::map<std::pair<std::size_t, std::string>, std::size_t> positions;
  // In order, so that the ids of names that differ only in case do not depend on that of launches.
  std::map<std::string, std::size_t> names;
  for (const auto& entry : recorded.entries()) {
    const auto device = settings.device_at(entry.launch.place);
    if (!device) continue;
    const std::string name(entry.launch.kernel.view());
    const auto [known, is_new] = positions.try_emplace({*device, name}, kernels.size());
    if (is_new) kernels.push_back({*device, name});
    kernels[known->second].entries.push_back(&entry);
    names.try_emplace(name);
  }
  text::Strings pieces;
  for (auto& [name, position] : names) {
    position = pieces.size();
    pieces.push_back(text::id_piece(name).empty() ? "kernel" : text::id_piece(name));
  }
  pieces = launch::made_unique(std::move(pieces));
  for (auto& kernel : kernels) kernel.id_piece = pieces[names[kernel.name]];
  return kernels;
}

class Review {
 public:
  Review(RecordedLaunches& recorded, experiment::Replayer& replayer, const ReviewSettings& settings,
         Replays& replays, const KernelLaunches& kernel)
      : recorded_(recorded),
        replayer_(replayer),
        settings_(settings),
        replays_(replays),
        kernel_(kernel),
        review_{kernel.device} {}

  KernelReview run(const std::string& stem) {
    for (const auto* entry : kernel_.entries) {
      // A launch that has broken the device tells more than any before it.
      if (worst_ >= Kind::driver_is_wrong && !late_error_of(entry->launch)) continue;
      is_optional_ = entry->launch.reason == recording::Reason::sample && judged_ > 0;
      try {
        review_one(*entry);
      } catch (const launch::Malformed& problem) {
        skip(problem.what());
      }
    }
    try {
      if (to_save_) {
        const experiment::SavedTest test(*to_save_);
        review_.saved_stem = settings_.save(
            stem, [&](const std::string& free_stem) { return test.files(free_stem); });
      }
    } catch (const launch::Malformed& problem) {
      review_.why_not_saved = problem.what();
    }
    auto& result = review_.result;
    result.id = "app." + kernel_.id_piece;
    result.subject = kernel_.name;
    result.launches = {{"made", recorded_.launches_made(*kernel_.entries.front())},
                       {"judged", judged_},
                       {"sizes", sizes_}};
    result.profile = profile_of_kernel(recorded_, *kernel_.entries.front());
    return std::move(review_);
  }

 private:
  void skip(const std::string& why) {
    if (worst_ >= Kind::not_judged || is_optional_) return;
    worst_ = Kind::not_judged;
    review_.result = {.outcome = Outcome::skipped,
                      .reason = "not recorded: " + why,
                      .prevented_by = "limit",
                      .checks = review_.result.checks};
  }

  // Such a launch need not have begun: the driver may have crashed on it.
  bool takes_foreign_argument(const Entry& entry) {
    if (entry.launch.arguments == 0) return false;
    const auto launch = RecordedLaunches::launch_of(entry);
    if (!has_handle_sized_value(launch)) return false;
    auto found = foreign_argument(replays_.program_for(entry, kernel_.device).outline(), launch);
    if (!found) return false;
    if (entry.launch.may_have_unseen_handles) {
      skip("an extension may have made one of its arguments");
    } else if (worst_ < Kind::mistake) {
      worst_ = Kind::mistake;
      found->summary = text::format("launch {}: {}", entry.launch.number, found->summary);
      review_ = {kernel_.device, std::move(*found)};
      to_save_.reset();
    }
    return true;
  }

  void review_one(const Entry& entry) {
    const bool has_ended = entry.launch.has_ended != 0;
    const bool was_cut_off = !has_ended && settings_.was_ended;
    // Whatever a busy program was about to do, its earlier launches speak for it.
    if (was_cut_off && !recorded_.seems_stuck(entry) && entry.launch.gap == recording::Gap::none &&
        judged_ > 0)
      return;
    replays_.check(entry, kernel_.device);
    if (takes_foreign_argument(entry)) return;
    if (!entry.has_snapshot()) return skip(why_unrecorded(entry.launch));
    auto& program = replays_.program_for(entry, kernel_.device);
    const bool may_hang = was_cut_off && !settings_.takes_risks;
    auto judged = std::make_unique<experiment::Judged>(
        replayer_, program, replays_.launch_for(entry, kernel_.device, may_hang),
        experiment::Judged::Circumstances{has_ended, may_hang});
    // The program's own call has got through, so the source hides that a value is a handle.
    if (judged->evidence().replay == experiment::Evidence::Replay::crashed &&
        judged->result().call == "clSetKernelArg" &&
        has_handle_sized_value(judged->trials().launch))
      return skip("one of its arguments seems to be a handle that no OpenCL call has returned");
    if (review_.guesses.empty())
      review_.guesses =
          experiment::guesses_about_arguments(program.outline(), judged->trials().launch);
    const auto kind = judged->ruling().kind;
    if (kind == Kind::not_judged && is_optional_) return;
    if (kind != Kind::not_judged) {
      ++judged_;
      const auto sizes = experiment::sizes_of(judged->trials().launch);
      if (!text::has(sizes_, sizes)) sizes_.push_back(sizes);
    }
    const auto late_error = is_cause_of_error(*judged) ? late_error_of(entry.launch) : std::nullopt;
    if (kind <= worst_ && !(late_error && kind == worst_)) return;
    worst_ = kind;
    take(*judged, entry, late_error);
    review_.program = kind == Kind::driver_is_wrong ? recorded_.program_of(entry) : nullptr;
    if (settings_.save) to_save_ = std::move(judged);
  }

  // Every launch that was under way is marked, so it must also do what makes a device fail.
  static bool is_cause_of_error(const experiment::Judged& judged) {
    const auto* sign = judged.ruling().sign;
    return judged.evidence().replay == experiment::Evidence::Replay::crashed ||
           (sign != nullptr && mistake_of(sign->kind) == Mistake::out_of_bounds);
  }

  void take(experiment::Judged& judged, const Entry& entry,
            const std::optional<recording::LateError>& late_error) {
    auto& result = review_.result = judged.result();
    auto& words = result.failed() ? result.summary : result.observed;
    if (!words.empty()) words = text::format("launch {}: {}", entry.launch.number, words);
    if (late_error && result.failed()) {
      words += text::format(". That is why {} later returned {}", late_error->call.view(),
                            status_name(late_error->status));
      review_.late_error = late_error;
    }
    if (entry.launch.may_have_unseen_stores && judged.ruling().kind != Kind::mistake) {
      result.checks[experiment::check::unwritten_arguments] = experiment::not_run(
          "not every store can be seen, with shared memory, overlapping buffers or an extension");
    }
    review_.evidence = judged.evidence();
    review_.launch = judged.trials().launch;
  }

  RecordedLaunches& recorded_;
  experiment::Replayer& replayer_;
  const ReviewSettings& settings_;
  Replays& replays_;
  const KernelLaunches& kernel_;
  KernelReview review_;
  std::optional<Kind> worst_;
  std::unique_ptr<experiment::Judged> to_save_;
  bool is_optional_ = false;  // the launch at hand is a sample, which need not be judged
  std::uint64_t judged_ = 0;
  text::Strings sizes_;
};

}  // namespace

void review_kernels(RecordedLaunches& recorded, experiment::Replayer& replayer,
                    const ReviewSettings& settings, std::vector<KernelReview>& reviews) {
  const auto kernels = by_kernel(recorded, settings);
  text::Strings stems;
  for (const auto& kernel : kernels) stems.push_back(kernel.id_piece);
  stems = launch::made_unique(std::move(stems));
  Replays replays(recorded, replayer);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    settings.show_progress(
        text::format("Checking {}/{} {}", i + 1, kernels.size(), kernels[i].name));
    reviews.push_back(Review(recorded, replayer, settings, replays, kernels[i]).run(stems[i]));
  }
}

}  // namespace clprobe::watch
