#pragma once

#include "recorder/folder.hpp"
#include "recorder/kernels.hpp"

// What later launches may cost, in time and in room. Any thread may call these.
namespace clprobe::recorder {

// Of one series: the 10th launch, and then at twice the number each time.
class SampleSchedule {
 public:
  // For each launch. One that is due is put off while samples have had their share of the time.
  bool is_due(const recording::LaunchSize& size);

 private:
  std::uint64_t seen_ = 0;
  std::uint64_t next_ = 10;
};

// The file starts with the launch. A sample or a chosen launch may get the room of an older one.
NewFile map_file_for(const WantedLaunch& wanted, const std::string& name);

}  // namespace clprobe::recorder
