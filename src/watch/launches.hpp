#pragma once

#include <map>
#include <optional>

#include "kernel_source/outline.hpp"
#include "launch/test_file.hpp"
#include "recorder/recording.hpp"

namespace clprobe::watch {

// The launches in the recorder's folder that are to be judged, in the order in which they were
// enqueued. Each kernel that was launched has at least one entry, if only to give its gap.
class RecordedLaunches {
 public:
  struct Entry {
    recording::Launch launch;
    std::string file;

    bool has_snapshot() const {
      return launch.gap == recording::Gap::none && launch.has_begun != 0;
    }
    std::vector<recording::Argument> arguments() const;
  };

  RecordedLaunches(std::string folder, const recording::Board& board);

  const std::vector<Entry>& entries() const { return entries_; }
  // Of any launch that was recorded, to be judged or not. Null if there is none.
  const Entry* at(std::uint64_t position) const;
  // Of kernels of its name on its device, by all processes.
  const std::vector<Entry>& all_like(const Entry& entry) const;
  std::uint64_t launches_made(const Entry& entry) const;
  // Whether it had been running for seconds, and far longer than its kernel ever before, when
  // clprobe ended the program.
  bool seems_stuck(const Entry& entry) const;
  // The first gives one pointer for one program. Both throw
  // launch::Malformed if the headers are past a limit, or cannot be had as they were at the build.
  std::shared_ptr<const launch::TestProgram> program_of(const Entry& entry);
  const kernel_source::Outline& outline_of(const Entry& entry);
  // If the launch has ended, each argument that it may change has its `recorded` bytes.
  static launch::Launch launch_of(const Entry& entry);

 private:
  std::string folder_;
  std::vector<Entry> entries_;
  std::map<std::string, std::vector<Entry>> kernels_;  // by name and device
  std::map<std::uint64_t, const Entry*> by_position_;
  std::map<std::uint64_t, kernel_source::Outline> outlines_;
  std::map<std::uint64_t, std::shared_ptr<const launch::TestProgram>> programs_;
};

// The error that a later call has returned, if the launch had begun and then never ended.
std::optional<recording::LateError> late_error_of(const recording::Launch& launch);

std::string why_unrecorded(const recording::Launch& launch);

}  // namespace clprobe::watch
