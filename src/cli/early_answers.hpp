#pragma once

#include <map>
#include <set>

#include "model/report.hpp"
#include "runner/evidence.hpp"
#include "runner/plan.hpp"

namespace clprobe {

// What can be said of one device while its probes still run. It says nothing that later probes
// could take back.
class EarlyAnswers {
 public:
  // The device is sound only if the probes with these ids have run. Without any, only faults are
  // told.
  EarlyAnswers(const Plan& plan, DeviceReport device, text::Strings essential_ids);

  // The lines that follow from the end of the probe at this position.
  text::Strings after(std::size_t position, const std::vector<Evidence>& evidence);

 private:
  text::Strings on_fault(const Result& failure);
  // With the results of the everyday probes that have ended.
  DeviceReport so_far(const std::vector<Evidence>& evidence, text::Strings& spared) const;
  std::string line(const std::string& words) const;

  const Plan& plan_;
  DeviceReport device_;
  text::Strings essential_ids_;
  std::vector<std::size_t> ended_;
  // How many everyday probes have not ended, or may yet be excused: in all, and in each topic.
  std::size_t open_ = 0;
  std::map<std::string_view, std::size_t> open_by_topic_;
  std::set<std::string> causes_;  // of the faults that have been told
};

}  // namespace clprobe
