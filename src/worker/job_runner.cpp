#include "worker/job_runner.hpp"

#include <utility>

#include "launch/building.hpp"
#include "launch/positions.hpp"
#include "launch/test_run.hpp"
#include "os/system.hpp"
#include "worker/messages.hpp"

namespace clprobe {
namespace {

std::uint64_t whole_milliseconds(Tracer::Clock::duration duration) {
  return static_cast<std::uint64_t>(
      std::chrono::round<std::chrono::milliseconds>(duration).count());
}

void correct_positions(Observation& seen, const std::string& source) {
  const auto positions = launch::marked_positions(source, seen.log);
  // In two steps, since one's right position may be another's wrong one.
  for (const bool is_second : {false, true}) {
    for (const auto& [wrong, right] : positions) {
      const auto between = "\x01" + text::stable_hash(wrong);
      for (auto* words : {&seen.log, seen.failure ? &seen.failure->message : &seen.log})
        *words =
            text::replace_all(*words, is_second ? between : wrong, is_second ? right : between);
    }
  }
}

// A compiler's messages may repeat the user's options, or what they define.
void hide_options(Observation& seen, const launch::TestProgram& program) {
  const auto hidden = [&](const std::string& words) {
    return launch::without_traces_of_options(program, words);
  };
  if (auto log = hidden(seen.log); log != seen.log)
    seen.whole_log = std::exchange(seen.log, std::move(log));
  if (!seen.failure) return;
  for (auto* words : {&seen.failure->message, &seen.failure->complaint.summary})
    *words = hidden(*words);
}

}  // namespace

JobRunner::JobRunner(Loader& loader, Tracer& tracer, const std::string& folder, DeviceChoice device,
                     const Catalog& built_in, bool output_goes_to_files)
    : tracer_(tracer),
      built_in_(built_in),
      session_({loader, tracer, folder + worker_files::standard_output,
                folder + worker_files::standard_error, folder + worker_files::scratch,
                output_goes_to_files},
               std::move(device)) {}

void JobRunner::find_device() {
  try {
    session_.find_device();
  } catch (const std::exception& error) {
    why_no_device_ = error.what();
  }
}

Observation JobRunner::run_on_device(const Job& job) {
  if (const auto& test = job.test) {
    auto seen = Fixture::run_probe(session_, {.severity = test->severity}, job.build,
                                   [&](Fixture& fixture) { run_kernel_test(fixture, *test); });
    correct_positions(seen, test->program->program.content);
    hide_options(seen, *test->program);
    return seen;
  }
  const auto* known = built_in_.find(job.id);
  if (known == nullptr) return {.obstacle = Obstacle{.detail = "no probe has the id " + job.id}};
  const auto probe = job.workaround  ? with_workaround(*known, *job.workaround)
                     : job.is_sample ? sample_of(*known)
                                     : *known;
  return Fixture::run_probe(session_, probe, job.build, [&](Fixture& fixture) {
    job.handed_over.empty() ? probe.body(fixture) : probe.sequel(fixture, job.handed_over);
  });
}

Observation JobRunner::run(const Job& job) {
  if (!why_no_device_.empty()) {
    return {.failure =
                Failure{.kind = Failure::Kind::device_gone,
                        .complaint = {"a new process does not find the device: " + why_no_device_,
                                      "the device that was listed", why_no_device_}}};
  }
  tracer_.take_time_in_driver();
  const auto start = Tracer::Clock::now();
  auto seen = run_on_device(job);
  seen.milliseconds = whole_milliseconds(Tracer::Clock::now() - start);
  seen.driver_milliseconds = whole_milliseconds(tracer_.take_time_in_driver());
  os::flush_all_streams();
  return seen;
}

void JobRunner::shut_down() { session_.shut_down(); }

}  // namespace clprobe
