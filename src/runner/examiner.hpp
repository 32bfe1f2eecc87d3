#pragma once

#include <memory>
#include <string>
#include <vector>

#include "probe/probe.hpp"
#include "runner/worker_process.hpp"

namespace clprobe {

// A device, and how a worker gets to it.
struct Target {
  WorkerSetup setup;
  Open open;
};

// What a worker has run. Each failure keeps a copy until it is confirmed, so the jobs are shared.
using History = std::vector<std::shared_ptr<const Job>>;

struct ExaminerSettings {
  bool keep_logs = false;
  // Whether the smoke test has to pass again after a failure, before the worker goes on.
  bool check_health = true;
};

// Runs probes on one device, one at a time. It keeps a worker for as long as that stays healthy.
// Its methods throw Interrupted.
class Examiner {
 public:
  explicit Examiner(Target target, ExaminerSettings settings = {})
      : target_(std::move(target)), settings_(settings) {}

  Attempt run(const Probe& probe, const Job& job);
  // Runs the jobs in a fresh worker, whatever becomes of them.
  void replay(const History& jobs);
  // Whether the smoke test passes, in the present worker or else in a fresh one.
  bool is_healthy();
  // Starts a worker and its context. A first program takes long too, but leaves it no longer fresh.
  void warm_up(bool with_a_program);
  void retire_worker();

  bool has_worker() const { return worker_ != nullptr; }
  // Whether the next run is the first of its worker.
  bool is_fresh() const { return !worker_ || history_.empty(); }
  // What the worker of the last run had done by then, if that run failed.
  const History& before_last_run() const { return before_last_run_; }
  // The steps of the last run, if the target asks for tracing.
  const trace::Trace& trace() const { return trace_; }

 private:
  Attempt exchange(const Job& job, bool then_exit = false);
  void open_device();
  void keep_step(Reply& reply);
  Attempt await_attempt();

  Target target_;
  ExaminerSettings settings_;
  std::unique_ptr<WorkerProcess> worker_;
  History history_;  // of the present worker
  History before_last_run_;
  trace::Trace trace_;
};

}  // namespace clprobe
