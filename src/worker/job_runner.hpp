#pragma once

#include <memory>
#include <string>

#include "probe/catalog.hpp"
#include "worker/job.hpp"

namespace clprobe {

// Makes the probes that a job may name.
using BuiltInProbes = Catalog (*)();

// Runs jobs on one device, in the process that has loaded the driver.
class JobRunner {
 public:
  // `folder` has the files that worker_files names.
  JobRunner(Loader& loader, Tracer& tracer, const std::string& folder, DeviceChoice device,
            const Catalog& built_in, bool output_goes_to_files = true);

  // Before any job that does not start cold.
  void find_device();
  Observation run(const Job& job);
  void shut_down();

 private:
  Observation run_on_device(const Job& job);

  Tracer& tracer_;
  const Catalog& built_in_;
  Session session_;
  std::string why_no_device_;
};

}  // namespace clprobe
