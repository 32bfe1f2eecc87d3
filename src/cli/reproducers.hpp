#pragma once

#include <string>
#include <vector>

#include "cli/save_folder.hpp"
#include "model/report.hpp"
#include "pool/worker.hpp"
#include "probe/catalog.hpp"
#include "repro/c_statements.hpp"

namespace clprobe {

struct Reproducer {
  Result result;        // of the run that was traced
  std::string program;  // "" if there is none
  std::string why_none;
};

// Runs probes on one device with tracing, and prints the traces as C or as test files.
class Reproducers {
 public:
  Reproducers(Target target, const DeviceReport& device);
  Reproducer of(const Probe& probe);
  // Of the last probe that was run. Throws NotExpressible, also if the file fares otherwise than
  // its probe did.
  std::string as_test_file(const Result& result);

 private:
  DeviceReport device_;
  std::chrono::milliseconds timeout_;
  trace::Trace last_trace_;
  ProcessWorker worker_;
};

// Writes <id>.c, with the device's number in front if `numbered`, or says on stderr why not.
void save_reproducer(SaveFolder& folder, const DeviceReport& device, bool numbered,
                     const Reproducer& reproducer);

// One for each oddity. Each of the report's devices has a target, and a number of workers.
void write_reproducers(SaveFolder& folder, const Report& report, const std::vector<Target>& targets,
                       const std::vector<std::size_t>& workers, const Catalog& catalog);

}  // namespace clprobe
