#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "opencl/claims.hpp"
#include "runner/confirmation.hpp"
#include "runner/crew.hpp"
#include "runner/sharing.hpp"

namespace clprobe {

// Where one probe stands on one device.
struct Standing {
  enum class Stage : std::uint8_t { waiting, ready, running, suspect, confirming, done };

  Stage stage = Stage::waiting;
  Sighting sighting;               // its attempt is the last word once the stage is `done`
  bool unclaimed = false;          // skipped for what the device claims
  std::size_t earlier_doubts = 0;  // how many there were when its latest task started

  bool has_result() const { return stage > Stage::running; }
};

struct Task {
  std::size_t position;
  bool is_confirmation;
  Sighting sighting;  // of a first run, only the job
};

// Decides what may run next on one device, and what is not to run. It starts nothing itself.
class Schedule {
 public:
  Schedule(const Plan& plan, const Claims& claims);

  // Either the tasks that must run alone or the others, in the order of the plan.
  std::vector<Opening> openings(bool exclusive) const;
  // The tasks that are known and have not started, for each duty. A probe that may crash counts
  // as what its confirmation would be.
  DutyCounts backlog() const;
  Task take(std::size_t position);
  // A failure becomes a suspect, to be confirmed. Anything else is final.
  void record_first(std::size_t position, Sighting sighting);
  void record_final(std::size_t position, Attempt attempt);
  // Nothing shows that the device still worked when this probe's latest task ended.
  void doubt(std::size_t position);
  // The device was lost while this probe hung. Blocks all that has not started, and each doubted
  // failure since the hang began.
  void abandon(std::size_t hung);

  std::size_t finished() const;
  const std::vector<Standing>& standings() const { return standings_; }

 private:
  void decide(std::size_t position, Outcome outcome, std::string reason);
  void wind_up();
  void settle_after(std::size_t position);
  void settle(std::size_t position);
  bool fails_always(std::size_t position) const;
  Duty next_duty(std::size_t position) const;

  const Plan& plan_;
  std::vector<Standing> standings_;
  std::vector<std::vector<std::size_t>> dependants_;
  Sharing sharing_;
  std::vector<std::size_t> doubts_;  // positions, in the order of time
  std::optional<std::size_t> hung_;  // the probe after which the device was lost
  // These go by the position of the first probe of a family.
  std::vector<int> timeouts_;
  std::vector<bool> family_busy_;
};

}  // namespace clprobe
