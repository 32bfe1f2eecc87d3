#pragma once

#include <memory>

#include "pool/worker_process.hpp"

namespace clprobe {

// A device, and how a worker gets to it.
struct Target {
  WorkerSetup setup;
  Open open;
};

// Runs jobs on one device, one at a time.
class Worker {
 public:
  virtual ~Worker() = default;

  // Whatever the driver does is an observation. Throws Interrupted.
  virtual Observation run(const Job& job) = 0;
  // What its present process has run. Empty if it has none.
  const History& history() const { return history_; }

 protected:
  History history_;
};

// Starts a process whenever a job finds none.
class ProcessWorker : public Worker {
 public:
  explicit ProcessWorker(Target target) : target_(std::move(target)) {}

  // A job that hands bytes over goes on in a new process. What a limit of the machine may have
  // caused is an obstacle, and no failure.
  Observation run(const Job& job) override;
  void end_process();
  // The steps of the last job, if the target asks for tracing.
  const trace::Trace& trace() const { return trace_; }

 private:
  Observation attempt(const Job& job);
  Observation exchange(Job job);
  template <class Awaited>
  Awaited await();

  Target target_;
  std::unique_ptr<WorkerProcess> process_;
  std::shared_ptr<const launch::TestProgram> last_program_;  // that the process has been sent
  trace::Trace trace_;
  bool was_suspended_ = false;  // during the last attempt
};

}  // namespace clprobe
