#pragma once

#include "experiment/program.hpp"
#include "os/files.hpp"
#include "watch/launches.hpp"

namespace clprobe::watch {

// Makes recorded launches ready to be replayed. Devices are the replayer's.
class Replays {
 public:
  using Entry = RecordedLaunches::Entry;

  Replays(RecordedLaunches& recorded, experiment::Replayer& replayer)
      : recorded_(recorded), replayer_(replayer) {}

  // These throw launch::Malformed if no replay would be faithful. The first looks for what the
  // launch depends on, apart from the bytes of its arguments.
  void check(const Entry& entry, std::size_t device);
  experiment::Program& program_for(const Entry& entry, std::size_t device);
  // With the inputs that earlier launches of its command buffer leave. With `may_hang` no GPU gets
  // those.
  launch::Launch launch_for(const Entry& entry, std::size_t device, bool may_hang);

 private:
  void replay_feeder(std::uint64_t position, std::size_t device, bool may_hang);
  std::string file_of(const recording::Feeder& feeder) const;

  RecordedLaunches& recorded_;
  experiment::Replayer& replayer_;
  std::map<std::pair<std::size_t, const launch::TestProgram*>, experiment::Program> programs_;
  os::TemporaryFolder folder_;
  std::map<std::uint64_t, bool> has_fed_;  // by position
};

}  // namespace clprobe::watch
