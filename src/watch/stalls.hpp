#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "watch/watching.hpp"

namespace clprobe::watch {

// Times what a running program waits for, so as to tell a hang from work that is merely under way.
class Stalls {
 public:
  Stalls(const WatchSettings& settings, std::string folder)
      : settings_(settings), folder_(std::move(folder)) {}

  // Many times a second.
  void look(const recording::Board& board);
  // Whether settings.seconds have passed, and each wait from before then is over or has grown long.
  bool is_time_up() const;

  // These two go by the last look. The thread is one that is still in the same call.
  std::optional<recording::Thread> hung_thread(const recording::Board& board) const;
  void mark_stuck_launches() const;

 private:
  struct Wait {
    std::string name;  // of the call or the kernel. "" for a launch that has not begun
    double since = 0;
  };

  void look_at_calls(const recording::Board& board);
  void look_at_launches(const recording::Board& board);
  void note_end_of(const Wait& wait);
  double long_while() const;
  bool is_too_long(const Wait& wait) const;

  const WatchSettings& settings_;
  std::string folder_;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
  double now_ = 0;  // in seconds, without those in which this process was suspended
  std::uint64_t calls_ = 0;
  std::optional<Wait> call_;  // in which a thread is, while no thread starts another
  bool has_told_ = false;
  std::uint64_t launches_seen_ = 0;
  std::map<std::string, Wait> launches_;   // that have not ended, by their files
  std::map<std::string, double> longest_;  // of the waits that are over, by name
};

}  // namespace clprobe::watch
