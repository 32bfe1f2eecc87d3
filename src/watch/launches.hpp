#pragma once

#include "recorder/recording.hpp"
#include "replay/replays.hpp"

namespace clprobe::watch {

// The launches in the recorder's folder, in the order in which they were enqueued.
class RecordedLaunches {
 public:
  struct Entry {
    recording::Launch launch;
    std::string file;
  };

  explicit RecordedLaunches(std::string folder);

  const std::vector<Entry>& entries() const { return entries_; }
  // These two need a snapshot, and the second one of a launch that has ended. The first throws
  // launch::Malformed if a header cannot be read.
  replay::Launch launch_of(const Entry& entry);
  static replay::Output output_of(const Entry& entry);

 private:
  std::shared_ptr<const launch::TestProgram> program_with(std::uint64_t hash);

  std::string folder_;
  std::vector<Entry> entries_;
  std::map<std::uint64_t, std::shared_ptr<const launch::TestProgram>> programs_;
};

std::string why_unrecorded(const recording::Launch& launch);

}  // namespace clprobe::watch
