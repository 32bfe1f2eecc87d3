#pragma once

#include "fuzz/batch_runner.hpp"
#include "fuzz/traits.hpp"

namespace clprobe::fuzz {

struct Fault {
  FailingKernel smallest;
  std::string signature;
  // Those that its reduced kernel needs. Until then, those that all its kernels have had.
  Traits traits;
  std::size_t sightings = 1;
  bool is_reduced = false;

  // The last piece of its id, which other seeds are likely to give it too.
  std::string name() const;
};

// The distinct faults that have been found on one device.
class Faults {
 public:
  // Crashes are told apart by their signatures, and wrong results by their reduced forms.
  void add(FailingKernel kernel, bool is_reduced);
  // Counts an unreduced wrong result for a fault whose trigger it contains. False if there is none.
  bool claim(const FailingKernel& kernel);
  // The more often a fault has been seen, the fewer of the kernels that contain its trigger are
  // run.
  bool steers_away_from(const Program& program, std::uint64_t index) const;

  std::vector<Fault>& all() { return faults_; }

 private:
  std::vector<Fault> faults_;
};

}  // namespace clprobe::fuzz
