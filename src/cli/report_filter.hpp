#pragma once

#include <set>
#include <string>

#include "cli/command.hpp"
#include "model/report.hpp"

namespace clprobe {

// Cuts saved reports down to what --only, --skip and --device would have run.
class ReportFilter {
 public:
  explicit ReportFilter(const Arguments& arguments) : arguments_(arguments) {}

  void apply(Report& report);
  // Throws InputError for a pattern or a selector that has matched nothing in any report.
  void check_all_matched() const;

 private:
  bool keeps(const DeviceReport& device);
  std::vector<bool> matching(const DeviceReport& device, const text::Strings& patterns);
  void keep_probes(DeviceReport& device);

  const Arguments& arguments_;
  std::set<const std::string*> matched_;
};

}  // namespace clprobe
