#include "watch/stalls.hpp"

#include "runner/symptom.hpp"
#include "text/format.hpp"
#include "watch/struct_files.hpp"

namespace clprobe::watch {
namespace {

std::uint64_t calls_on(const recording::Board& board) {
  std::uint64_t calls = 0;
  for (const auto& thread : board.threads) calls += thread.calls;
  return calls;
}

}  // namespace

void Stalls::look(const recording::Board& board) {
  const auto time = std::chrono::steady_clock::now();
  const std::chrono::duration<double> passed = time - std::exchange(last_look_, time);
  now_ += std::min(passed.count(), 1.0);
  look_at_calls(board);
  look_at_launches(board);
}

void Stalls::look_at_calls(const recording::Board& board) {
  const auto& thread = most_telling(board.threads);
  const auto calls = calls_on(board);
  const bool has_moved = std::exchange(calls_, calls) != calls;
  if (call_ && (has_moved || thread.depth == 0)) note_end_of(*std::exchange(call_, std::nullopt));
  if (thread.depth == 0) return;
  if (!call_) call_ = Wait{std::string(thread.call.view()), now_};
  if (now_ - call_->since > settings_.patience && !std::exchange(has_told_, true))
    settings_.on_long_call(thread);
}

void Stalls::look_at_launches(const recording::Board& board) {
  for (; launches_seen_ < board.launches_recorded; ++launches_seen_)
    launches_[text::format("{}/{}{}", folder_, launches_seen_, recording::launch_suffix)] = {"",
                                                                                             now_};
  for (auto known = launches_.begin(); known != launches_.end();) {
    auto& [file, wait] = *known;
    const auto launch = read_struct<recording::Launch>(file);
    // A file is made soon after its launch has been counted, or never.
    const bool is_missing = launch.kernel.view().empty() && now_ - wait.since > long_while();
    if (launch.has_begun != 0 && wait.name.empty())
      wait = {std::string(launch.kernel.view()), now_};
    const bool is_over = is_missing || launch.has_ended != 0 || launch.lacks_outputs ||
                         launch.late_error.status != 0 || launch.gap != recording::Gap::none;
    if (is_over) note_end_of(wait);
    known = is_over ? launches_.erase(known) : std::next(known);
  }
}

void Stalls::note_end_of(const Wait& wait) {
  auto& longest = longest_[wait.name];
  longest = std::max(longest, now_ - wait.since);
}

double Stalls::long_while() const { return std::min(5.0, settings_.patience); }

bool Stalls::is_too_long(const Wait& wait) const {
  const auto earlier = longest_.find(wait.name);
  return !wait.name.empty() &&
         now_ - wait.since >=
             std::max(long_while(), earlier != longest_.end() ? 2 * earlier->second : 0);
}

bool Stalls::is_time_up() const {
  const auto is_undecided = [&](const Wait& wait) {
    return !wait.name.empty() && wait.since <= settings_.seconds &&
           now_ - wait.since < long_while();
  };
  return settings_.seconds > 0 && now_ > settings_.seconds && !(call_ && is_undecided(*call_)) &&
         std::none_of(launches_.begin(), launches_.end(),
                      [&](const auto& launch) { return is_undecided(launch.second); });
}

std::optional<recording::Thread> Stalls::hung_thread(const recording::Board& board) const {
  const auto& thread = most_telling(board.threads);
  if (!call_ || !is_too_long(*call_) || thread.depth == 0 || calls_on(board) != calls_)
    return std::nullopt;
  // A healthy build can take a long while too.
  const bool is_excused =
      step_of(call_->name) == "build" && now_ - call_->since < settings_.patience;
  return is_excused ? std::nullopt : std::optional(thread);
}

void Stalls::mark_stuck_launches() const {
  for (const auto& [file, wait] : launches_) {
    if (is_too_long(wait)) set_flag_in(file, offsetof(recording::Launch, is_stuck));
  }
}

}  // namespace clprobe::watch
