#include "runner/examiner.hpp"

#include <system_error>

#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t longest_output = 1500;

}  // namespace

void Examiner::retire_worker() {
  worker_.reset();
  history_.clear();
}

void Examiner::open_device() {
  if (!worker_) {
    history_.clear();
    worker_ = std::make_unique<WorkerProcess>(target_.setup);
  }
  worker_->send(target_.open);
  auto reply = worker_->receive();
  for (; !std::holds_alternative<Progress>(reply); reply = worker_->receive()) keep_step(reply);
}

void Examiner::keep_step(Reply& reply) {
  trace_.push_back(std::get<trace::Step>(std::move(reply)));
}

Attempt Examiner::await_attempt() {
  auto reply = worker_->receive();
  for (; !std::holds_alternative<Attempt>(reply); reply = worker_->receive()) {
    if (!std::holds_alternative<Progress>(reply)) keep_step(reply);
  }
  auto attempt = std::get<Attempt>(std::move(reply));
  auto& result = attempt.result;
  for (auto* words : {&result.summary, &result.observed, &result.log, &attempt.symptom}) {
    *words = worker_->without_folder(*words);
  }
  const auto output = worker_->take_output();
  if (settings_.keep_logs || (result.failed() && result.log.empty())) {
    result.log = text::trim(result.log + "\n" + text::shortened(output, longest_output));
  } else if (!result.failed() && area_of(result.id) != "file") {
    // The log of a user's own kernel is part of the answer.
    result.log.clear();
  }
  if (!result.call.empty()) result.step = step_of(result.call);
  return attempt;
}

Attempt Examiner::exchange(const Job& job, bool then_exit) {
  Attempt attempt;
  const auto start = std::chrono::steady_clock::now();
  try {
    // A trace has to begin with nothing made yet.
    if (!worker_ || target_.open.tracing) open_device();
    worker_->send(job);
    attempt = await_attempt();
    if (then_exit && !attempt.result.failed())
      worker_->exit([&](Reply& reply) { keep_step(reply); });
  } catch (const Death& death) {
    attempt = attempt_ended_by(death);
    if (attempt.result.failed()) {
      attempt.result.milliseconds =
          (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    }
    worker_.reset();
  } catch (const std::system_error& error) {
    attempt = {.result = {.outcome = Outcome::blocked, .reason = error.what()}};
    worker_.reset();
  }
  attempt.result.id = job.id;
  return attempt;
}

Attempt Examiner::run(const Probe& probe, const Job& job) {
  const bool ends_process = probe.isolation == Isolation::ends_process;
  if (ends_process && !is_fresh()) retire_worker();
  trace_.clear();
  auto attempt = exchange(job, ends_process);
  if (probe.sequel && attempt.result.outcome == Outcome::ok) {
    retire_worker();
    attempt = exchange({.id = job.id,
                        .unoptimised = job.unoptimised,
                        .is_sequel = true,
                        .handed_over = attempt.handed_over});
  }
  if (attempt.result.failed()) before_last_run_ = history_;
  // On some drivers one fault spoils every later call, which would blame innocent probes.
  const bool is_doubtful = attempt.result.failed() || probe.isolation == Isolation::damaging;
  if (ends_process || !worker_ || (is_doubtful && (target_.open.tracing || !is_healthy()))) {
    retire_worker();
  } else {
    history_.push_back(std::make_shared<const Job>(job));
  }
  return attempt;
}

void Examiner::replay(const History& jobs) {
  retire_worker();
  for (const auto& job : jobs) exchange(*job);
  if (worker_) history_ = jobs;
}

void Examiner::warm_up(bool with_a_program) {
  const Job job{.id = with_a_program ? "smoke.build" : "smoke.queue"};
  if (exchange(job).result.outcome != Outcome::ok) return retire_worker();
  if (with_a_program) history_.push_back(std::make_shared<const Job>(job));
}

bool Examiner::is_healthy() {
  return !settings_.check_health || !exchange({.id = std::string(smoke_test_id)}).result.failed();
}

}  // namespace clprobe
