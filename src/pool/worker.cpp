#include "pool/worker.hpp"

#include <system_error>

#include "pool/machine_limits.hpp"
#include "text/diagnostics.hpp"

namespace clprobe {

void ProcessWorker::end_process() {
  process_.reset();
  last_program_.reset();
  history_.clear();
}

template <class Awaited>
Awaited ProcessWorker::await() {
  while (true) {
    auto reply = process_->receive();
    if (auto* awaited = std::get_if<Awaited>(&reply)) return std::move(*awaited);
    if (auto* step = std::get_if<trace::Step>(&reply)) trace_.push_back(std::move(*step));
  }
}

Observation ProcessWorker::exchange(Job job) {
  if (job.starts_cold) end_process();
  // A trace has to begin with nothing made yet.
  if (!process_ || target_.open.tracing) {
    if (!process_) process_ = std::make_unique<WorkerProcess>(target_.setup, job.starts_cold);
    auto open = target_.open;
    open.is_cold = job.starts_cold;
    process_->send(open);
    await<Progress>();
  }
  history_.push_back(std::make_shared<const Job>(job));
  if (job.test && std::exchange(last_program_, job.test->program) == job.test->program) {
    job.test->program.reset();
  }
  process_->send(job);
  auto seen = await<Observation>();
  for (auto* log : {&seen.log, &seen.whole_log}) *log = process_->without_folder(*log);
  seen.output = text::as_log(process_->take_output());
  if (auto& failure = seen.failure) {
    for (auto* words :
         {&failure->complaint.summary, &failure->complaint.observed, &failure->message}) {
      *words = process_->without_folder(*words);
    }
  }
  if (job.then_exit && !seen.failure) {
    process_->exit(
        [&](Reply& reply) { trace_.push_back(std::get<trace::Step>(std::move(reply))); });
  }
  return seen;
}

Observation ProcessWorker::attempt(const Job& job) {
  trace_.clear();
  const auto start = std::chrono::steady_clock::now();
  Observation seen;
  try {
    seen = exchange(job);
    if (seen.passed() && !seen.handed_over.empty()) {
      end_process();
      auto sequel = job;
      sequel.handed_over = std::move(seen.handed_over);
      seen = exchange(std::move(sequel));
    }
    was_suspended_ = process_->was_suspended();
    if (!job.then_exit && !job.starts_cold && !seen.is_worker_full) return seen;
  } catch (const Death& death) {
    seen = death.seen;
    seen.milliseconds = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    // No code of the driver's has run, so the death says nothing about it.
    if (!process_ && seen.failure && seen.failure->call.empty() && !limit_behind(seen)) {
      seen = {.obstacle = Obstacle{Obstacle::Kind::no_worker,
                                   "a worker ended or hung before it could load the driver"},
              .log = seen.log};
    }
  } catch (const std::system_error& error) {
    seen = {.obstacle = Obstacle{Obstacle::Kind::no_worker, error.what()}};
  }
  end_process();
  return seen;
}

Observation ProcessWorker::run(const Job& job) {
  const bool was_used = !history_.empty();
  was_suspended_ = false;
  auto seen = attempt(job);
  // Earlier jobs may have used up what the machine allows.
  if ((was_suspended_ && seen.failure) || (was_used && limit_behind(seen))) {
    end_process();
    seen = attempt(job);
  }
  const auto limit = limit_behind(seen);
  if (!limit) return seen;
  end_process();
  auto obstacle = seen.obstacle.value_or(Obstacle{Obstacle::Kind::breakdown});
  obstacle.limit = limit;
  const auto summary = seen.failure ? seen.failure->complaint.summary : obstacle.detail;
  return {.obstacle = std::move(obstacle), .log = text::as_log(summary + "\n" + seen.log)};
}

}  // namespace clprobe
