#pragma once

#include <memory>
#include <string>

#include "pool/job.hpp"
#include "probe/catalog.hpp"

namespace clprobe {

// Makes the probes that a job may name.
using BuiltInProbes = Catalog (*)();

// Runs jobs on one device, in the process that has loaded the driver.
class JobRunner {
 public:
  // `folder` has the files that worker_files names.
  JobRunner(Loader& loader, Recorder& recorder, const std::string& folder, DeviceChoice device,
            const Catalog& built_in, bool output_goes_to_files = true);

  Observation run(const Job& job);
  void shut_down();

 private:
  Observation run_on(Session& session, const Job& job) const;

  Recorder& recorder_;
  const Catalog& built_in_;
  std::optional<Session> session_;
  std::string why_no_session_;
};

}  // namespace clprobe
