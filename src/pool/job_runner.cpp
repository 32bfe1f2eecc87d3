#include "pool/job_runner.hpp"

#include "os/system.hpp"
#include "pool/messages.hpp"
#include "probe_file/test_run.hpp"

namespace clprobe {
namespace {

std::uint64_t whole_milliseconds(Recorder::Clock::duration duration) {
  return static_cast<std::uint64_t>(
      std::chrono::round<std::chrono::milliseconds>(duration).count());
}

}  // namespace

JobRunner::JobRunner(Loader& loader, Recorder& recorder, const std::string& folder,
                     DeviceChoice device, const Catalog& built_in, bool output_goes_to_files)
    : recorder_(recorder), built_in_(built_in) {
  try {
    session_.emplace(Workplace{loader, recorder, folder + worker_files::standard_output,
                               folder + worker_files::standard_error,
                               folder + worker_files::scratch, output_goes_to_files},
                     std::move(device));
  } catch (const std::exception& error) {
    why_no_session_ = error.what();
  }
}

Observation JobRunner::run_on(Session& session, const Job& job) const {
  if (const auto& test = job.test) {
    return Fixture::run_probe(session, {.severity = test->severity}, job.build,
                              [&](Fixture& fixture) { run_kernel_test(fixture, *test); });
  }
  const auto* probe = built_in_.find(job.id);
  if (probe == nullptr) return {.obstacle = Obstacle{.detail = "no probe has the id " + job.id}};
  return Fixture::run_probe(session, *probe, job.build, [&](Fixture& fixture) {
    job.handed_over.empty() ? probe->body(fixture) : probe->sequel(fixture, job.handed_over);
  });
}

Observation JobRunner::run(const Job& job) {
  if (!session_) {
    return {.failure =
                Failure{.kind = Failure::Kind::device_gone,
                        .complaint = {"a new process does not find the device: " + why_no_session_,
                                      "the device that was listed", why_no_session_}}};
  }
  recorder_.take_time_in_driver();
  const auto start = Recorder::Clock::now();
  auto seen = run_on(*session_, job);
  seen.milliseconds = whole_milliseconds(Recorder::Clock::now() - start);
  seen.driver_milliseconds = whole_milliseconds(recorder_.take_time_in_driver());
  os::flush_all_streams();
  return seen;
}

void JobRunner::shut_down() {
  if (session_) session_->shut_down();
}

}  // namespace clprobe
