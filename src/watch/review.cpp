#include "watch/review.hpp"

#include <algorithm>

#include "launch/ids.hpp"
#include "replay/judge.hpp"
#include "replay/saving.hpp"
#include "text/format.hpp"

namespace clprobe::watch {
namespace {

using Entry = RecordedLaunches::Entry;
using Ruling = replay::Judgement::Kind;

struct KernelLaunches {
  std::size_t device;
  std::string name;
  std::vector<const Entry*> entries;
  std::string id_piece;
};

// Each process has recorded the first few of its own.
bool is_one_too_many(const KernelLaunches& kernel, const recording::Launch& launch) {
  const std::size_t earlier =
      std::count_if(kernel.entries.begin(), kernel.entries.end(), [&](const Entry* other) {
        return other->launch.program == launch.program && other->launch.has_ended != 0;
      });
  return earlier >= recording::launches_of_a_kernel && launch.has_ended == launch.has_begun;
}

std::vector<KernelLaunches> by_kernel(const RecordedLaunches& recorded,
                                      const ReviewSettings& settings) {
  std::vector<KernelLaunches> kernels;
  text::Strings names;
  for (const auto& entry : recorded.entries()) {
    const auto device = settings.device_at(entry.launch.place);
    if (!device) continue;
    const std::string name(entry.launch.kernel.view());
    auto known = std::find_if(kernels.begin(), kernels.end(), [&](const KernelLaunches& one) {
      return one.device == *device && one.name == name;
    });
    if (known == kernels.end()) known = kernels.insert(known, {*device, name});
    if (!is_one_too_many(*known, entry.launch)) known->entries.push_back(&entry);
    if (!text::has(names, name)) names.push_back(name);
  }
  // So that the ids of names that differ only in case do not depend on the order of launches.
  std::sort(names.begin(), names.end());
  text::Strings pieces;
  for (const auto& name : names)
    pieces.push_back(text::id_piece(name).empty() ? "kernel" : text::id_piece(name));
  pieces = launch::made_unique(std::move(pieces));
  for (auto& kernel : kernels)
    kernel.id_piece = pieces[std::find(names.begin(), names.end(), kernel.name) - names.begin()];
  return kernels;
}

replay::Output output_of(const launch::Launch& launch) {
  const auto bytes = [](const launch::Data& data) {
    return os::read_file(data.file, data.size(), data.file_offset);
  };
  replay::Output output;
  for (const auto& argument : launch.arguments) {
    if (!argument.recorded) continue;
    if (auto after = bytes(*argument.recorded); after != bytes(*argument.input))
      output.changed[argument.index] = std::move(after);
  }
  return output;
}

class Review {
 public:
  Review(RecordedLaunches& recorded, replay::Replayer& replayer, const ReviewSettings& settings,
         const KernelLaunches& kernel)
      : recorded_(recorded),
        replayer_(replayer),
        settings_(settings),
        kernel_(kernel),
        review_{kernel.device} {}

  KernelReview run(const std::string& stem) {
    for (const auto* entry : kernel_.entries) {
      if (worst_ > Ruling::undecided) break;
      if (entry->launch.gap != recording::Gap::none || entry->launch.has_begun == 0) {
        skip(why_unrecorded(entry->launch));
        continue;
      }
      try {
        replay_one(*entry, stem);
      } catch (const launch::Malformed& problem) {
        skip(problem.what());
      }
    }
    for (const auto& [name, content] : files_)
      os::replace_file(settings_.save_folder + "/" + name, content);
    review_.result.id = "app." + kernel_.id_piece;
    review_.result.subject = kernel_.name;
    return std::move(review_);
  }

 private:
  void skip(const std::string& why) {
    if (!worst_ && review_.result.reason.empty())
      review_.result = {.outcome = Outcome::skipped, .reason = "not recorded: " + why};
  }

  void replay_one(const Entry& entry, const std::string& stem) {
    const bool has_ended = entry.launch.has_ended != 0;
    replay::Launch launch{recorded_.program_of(entry), RecordedLaunches::launch_of(entry)};
    launch.may_hang = !has_ended && settings_.was_ended && !settings_.takes_risks;
    replay::Replays replays(replayer_, std::move(launch));
    const auto output =
        has_ended ? output_of(RecordedLaunches::launch_of(entry)) : replay::Output();
    auto [kind, result, right] = judge(replays, kernel_.device, has_ended ? &output : nullptr);
    // One launch that cannot be judged does not undo what another has shown.
    const bool is_news =
        !worst_ ||
        (kind > *worst_ && !(kind == Ruling::cannot_judge && worst_ == Ruling::agrees)) ||
        (kind == Ruling::agrees && worst_ == Ruling::cannot_judge);
    if (!is_news) return;
    worst_ = kind;
    auto& words = result.failed() ? result.summary : result.observed;
    if (!words.empty()) words = text::format("launch {}: {}", entry.launch.number, words);
    review_.result = std::move(result);
    const bool is_suspect = kind == Ruling::device_is_wrong || kind == Ruling::undecided;
    review_.suspect = is_suspect ? replays.launch.program : nullptr;
    if (settings_.save_folder.empty()) return;
    try {
      files_ = test_files_of(replays, replays.on(kernel_.device), right, stem);
    } catch (const launch::Malformed& problem) {
      files_.clear();
      review_.why_not_saved = problem.what();
    }
  }

  RecordedLaunches& recorded_;
  replay::Replayer& replayer_;
  const ReviewSettings& settings_;
  const KernelLaunches& kernel_;
  KernelReview review_;
  std::optional<Ruling> worst_;
  std::map<std::string, std::string> files_;
};

}  // namespace

std::vector<KernelReview> review_kernels(RecordedLaunches& recorded, replay::Replayer& replayer,
                                         const ReviewSettings& settings) {
  const auto kernels = by_kernel(recorded, settings);
  text::Strings stems;
  for (const auto& kernel : kernels) stems.push_back(kernel.id_piece);
  stems = launch::made_unique(std::move(stems));
  std::vector<KernelReview> reviews;
  replayer.open_for([&] {
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      settings.show_progress(
          text::format("Replaying {}/{} {}", i + 1, kernels.size(), kernels[i].name));
      reviews.push_back(Review(recorded, replayer, settings, kernels[i]).run(stems[i]));
    }
  });
  return reviews;
}

}  // namespace clprobe::watch
