#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "opencl/claims.hpp"
#include "runner/confirmation.hpp"
#include "runner/plan.hpp"

namespace clprobe {

// Where one probe stands on one device.
struct Standing {
  enum class Stage : std::uint8_t { waiting, running, suspect, confirming, done };

  Stage stage = Stage::waiting;
  Sighting sighting;       // its attempt is the last word once the stage is `done`
  bool unclaimed = false;  // skipped for what the device claims
};

struct Task {
  std::size_t position;
  bool is_confirmation;
  Sighting sighting;  // of a first run, only the job
};

// What a worker has just done, since more of the same is cheap.
struct Affinity {
  std::optional<std::size_t> program;
  std::string batch;      // of confirmations
  bool is_fresh = false;  // it has done nothing
};

// Decides what to run next on one device, and what not to run. It starts nothing itself.
class Schedule {
 public:
  Schedule(const Plan& plan, const Claims& claims);

  // Offers either the tasks that must run alone or the others.
  std::optional<Task> take(const Affinity& affinity, bool exclusive);
  // A failure becomes a suspect, to be confirmed. Anything else is final.
  void record_first(std::size_t position, Sighting sighting);
  void record_final(std::size_t position, Attempt attempt);
  // Blocks everything that has not started.
  void abandon(const std::string& reason);

  std::size_t finished() const;
  const std::vector<Standing>& standings() const { return standings_; }

 private:
  void decide(std::size_t position, Outcome outcome, std::string reason);
  void settle();
  bool settle_one(std::size_t position);
  bool is_ready(std::size_t position) const;
  bool fails_always(std::size_t position) const;
  int urgency(std::size_t position, const Affinity& affinity) const;
  Job job_for(std::size_t position) const;

  const Plan& plan_;
  std::vector<Standing> standings_;
  // These go by the position of the first probe of a family, or of a program.
  std::vector<int> timeouts_;
  std::vector<bool> family_busy_;
  std::vector<int> program_users_;
  std::vector<text::Strings> shared_parts_;
  std::vector<text::Strings> shared_options_;
};

}  // namespace clprobe
