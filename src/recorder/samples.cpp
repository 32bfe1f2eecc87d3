#include "recorder/samples.hpp"

#include <chrono>
#include <map>

namespace clprobe::recorder {
namespace {

using recording::Reason;

// In bytes of arguments: some at first, and then what takes a few hundredths of the time to copy.
bool can_afford(std::uint64_t bytes) {
  constexpr std::uint64_t at_first = 16U << 20U;
  constexpr std::uint64_t per_millisecond = 8U << 10U;
  constexpr std::uint64_t of_any_snapshot = 64U << 10U;
  static const auto start = std::chrono::steady_clock::now();
  static std::atomic<std::uint64_t> spent;
  const auto milliseconds =
      (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  const auto cost = bytes + of_any_snapshot;
  if (spent + cost > at_first + per_millisecond * milliseconds) return false;
  spent += cost;
  return true;
}

using Lineage = std::pair<const Series*, Reason>;

struct Replaceable {
  std::map<Lineage, std::vector<recording::Launch*>> oldest_first;
};

// Frees the room of those that have ended, apart from the latest few. Their heads stay, since they
// count the launches that followed.
bool supersede(const Lineage& lineage, std::size_t spared) {
  return with_lock<Replaceable>([&](Replaceable& all) {
    auto& launches = all.oldest_first[lineage];
    const auto has_ended = [](const recording::Launch* one) { return one->has_ended != 0; };
    std::size_t left = std::count_if(launches.begin(), launches.end(), has_ended);
    return std::erase_if(launches, [&](recording::Launch* one) {
             if (left <= spared || !has_ended(one)) return false;
             --left;
             one->gap = recording::Gap::superseded;
             shrink_file(reinterpret_cast<char*>(one), one->file_size,
                         sizeof *one + one->arguments * sizeof(recording::Argument));
             return true;
           }) > 0;
  });
}

}  // namespace

bool SampleSchedule::is_due(const recording::LaunchSize& size) {
  if (++seen_ < next_ || !can_afford(size.memory)) return false;
  // Odd and even in turn, since programs often swap two buffers.
  next_ = 2 * seen_ + (seen_ + 1) % 2;
  return true;
}

NewFile map_file_for(const WantedLaunch& wanted, const std::string& name) {
  const auto& launch = wanted.launch;
  const bool is_sample = launch.reason == Reason::sample;
  const bool is_replaceable = is_sample || launch.reason == Reason::chosen;
  const Lineage lineage(wanted.series, launch.reason);
  const auto kept = is_sample ? recording::samples_of_a_kernel : recording::chosen_of_a_kernel;
  const bool has_replaced = is_replaceable && supersede(lineage, kept - 1);
  const auto share = has_replaced || !wanted.is_repeat ? Share::snapshot
                     : is_sample                       ? Share::sample
                                                       : Share::repeat;
  auto file = map_new_file(name, launch.file_size, share);
  if (file.start == nullptr && is_replaceable && supersede(lineage, 0))
    file = map_new_file(name, launch.file_size, Share::snapshot);
  if (file.start == nullptr) return file;
  auto* entry = new (file.start) recording::Launch(launch);
  if (is_replaceable && !launch.feeds)
    with_lock<Replaceable>([&](Replaceable& all) { all.oldest_first[lineage].push_back(entry); });
  return file;
}

}  // namespace clprobe::recorder
