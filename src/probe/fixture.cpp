// The life of a fixture, of its cases and of its helpers.
#include "probe/fixture.hpp"

#include <atomic>
#include <thread>

#include "os/host_state.hpp"
#include "os/parallel.hpp"
#include "text/format.hpp"

namespace clprobe {

Fixture::Fixture(Session& session, const ProbeInfo& probe, const BuildSettings& settings)
    : Checks(session.workplace.loader, session.workplace.tracer),
      session_(session),
      probe_(probe),
      settings_(settings),
      may_share_(!settings.shared_parts.empty()) {}

void Fixture::tidy_up(std::size_t variables_before) {
  if (kept_.size() > variables_before) session_.finish(*this);
  while (kept_.size() > variables_before) kept_.pop_back();
}

void Fixture::in_case(const std::string& label, const std::function<void()>& body) {
  // A reproducer drops whole cases, so nothing that later ones use may be made inside this one.
  queue();
  auto extras_before = is_tracing() ? session_.extras() : Session::Extras();
  const auto variables_before = kept_.size();
  const auto outer = whereabouts_;
  const auto outer_impact = impact_;

  whereabouts_.case_label = outer.case_label.empty() ? label : outer.case_label + ", " + label;
  tracer_.moved_to(whereabouts_);
  note(trace::BeginCase{label});
  try {
    body();
  } catch (const ProbeSkipped& skipped) {
    last_skip_ = skipped.reason;
  }
  if (is_tracing()) session_.restore(std::move(extras_before));
  tidy_up(variables_before);
  note(trace::EndCase{});
  whereabouts_.case_label = outer.case_label;
  impact_ = outer_impact;
  judge_as(outer.severity);
}

void Fixture::in_rounds(std::size_t count, const std::function<void()>& round) {
  std::optional<Failure> first;
  std::size_t failed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    try {
      const auto variables_before = kept_.size();
      guarded([&](Fixture& /*self*/) { round(); });
      tidy_up(variables_before);
    } catch (ProbeFailed& now) {
      if (failed++ == 0) first = std::move(now.failure);
    }
  }
  if (!first) return;
  first->spares_some_rounds = failed < count;
  first->complaint.summary += text::format(", in {} of {} rounds", failed, count);
  throw ProbeFailed{std::move(*first)};
}

void Fixture::within(double seconds, const std::function<void()>& action) {
  tracer_.listeners.expects(seconds);
  action();
  tracer_.listeners.expects(std::nullopt);
}

// Only the fixture that made a failed call knows in which case that was.
void Fixture::guarded(const Body& body) {
  try {
    body(*this);
  } catch (const CallFailed& failed) {
    next_summary_.clear();
    const auto got = failed.status == CL_SUCCESS ? "NULL" : status_name(failed.status);
    throw ProbeFailed{
        located(refusal(failed.function, failed.status), {failed.what(), "CL_SUCCESS", got})};
  }
}

// What the helpers have made and found becomes this fixture's, however they end.
void Fixture::with_helpers(Session& session, std::size_t count, const IndexedBody& body) {
  std::vector<Fixture> helpers(count, Fixture(session, probe_, settings_));
  std::exception_ptr error;
  try {
    os::in_parallel(count, count, [&](std::size_t i) {
      helpers[i].whereabouts_ = whereabouts_;
      helpers[i].guarded([&](Fixture& helper) { body(helper, i); });
    });
  } catch (...) {
    error = std::current_exception();
  }
  for (auto& helper : helpers) {
    kept_.insert(kept_.end(), helper.kept_.begin(), helper.kept_.end());
    expectations_ += helper.expectations_;
    whereabouts_.shared_program |= helper.whereabouts_.shared_program;
    seen_.facts.merge(helper.seen_.facts);
    seen_.launches.merge(helper.seen_.launches);
    if (seen_.log.empty()) seen_.log = helper.seen_.log;
    if (seen_.measurement.empty()) seen_.measurement = helper.seen_.measurement;
    if (last_skip_.empty()) last_skip_ = helper.last_skip_;
  }
  if (error) std::rethrow_exception(error);
}

void Fixture::in_threads(std::size_t count, const IndexedBody& body) {
  note_untraceable("it uses several threads");
  std::atomic<std::size_t> awaited = count;
  with_helpers(session_, count, [&](Fixture& helper, std::size_t index) {
    // A thread that slept here would wake too late for most races.
    for (--awaited; awaited > 0;) std::this_thread::yield();
    body(helper, index);
  });
}

void Fixture::in_child(const std::function<void()>& body) {
  note_untraceable("it forks");
  const auto trouble = os::in_forked_child([&]() -> std::string {
    try {
      body();
      return "";
    } catch (const ProbeFailed& failed) {
      return failed.failure.complaint.summary;
    } catch (const CallFailed& failed) {
      return failed.what();
    } catch (const DeviceBusy& busy) {
      return busy.refusal;
    }
  });
  expect_that(trouble.empty(), {trouble, "success", trouble});
}

void Fixture::on_device(const Device& other, const Context& home, const Body& body) {
  note_untraceable("it uses several devices");
  Session session(session_, *this, other, home);
  with_helpers(session, 1, [&](Fixture& helper, std::size_t /*index*/) {
    body(helper);
    session.finish(helper);
  });
}

Observation Fixture::run_probe(Session& session, const ProbeInfo& probe,
                               const BuildSettings& settings, const Body& body) {
  using Kind = Obstacle::Kind;
  Fixture fixture(session, probe, settings);
  auto& seen = fixture.seen_;
  fixture.judge_as(probe.severity);
  try {
    fixture.guarded([&](Fixture& own) {
      try {
        body(own);
      } catch (const ProbeSkipped& skipped) {
        own.last_skip_ = skipped.reason;
        own.expectations_ = 0;
      }
      own.tidy_up(0);
    });
    if (fixture.expectations_ == 0 && seen.handed_over.empty()) {
      if (fixture.last_skip_.empty()) throw std::logic_error("the probe checked nothing");
      seen.obstacle = {Kind::inapplicable, fixture.last_skip_};
    }
  } catch (ProbeFailed& failed) {
    if (probe.diagnose != nullptr) probe.diagnose(failed.failure);
    seen.failure = std::move(failed.failure);
  } catch (const FunctionMissing& missing) {
    seen.obstacle = {Kind::unanswered, missing.what()};
  } catch (const ClaimMissing& missing) {
    seen.obstacle = {Kind::unanswered, missing.what()};
  } catch (const os::Unsupported& lack) {
    seen.obstacle = {Kind::inapplicable, lack.what()};
  } catch (const DeviceBusy& busy) {
    seen.obstacle = {Kind::busy, busy.refusal};
  } catch (const std::bad_alloc&) {
    seen.obstacle = {Kind::out_of_memory};
  } catch (const std::exception& error) {
    seen.obstacle = {Kind::internal_error, error.what()};
  }
  session.abandon(fixture.kept_);
  seen.shared_program = fixture.whereabouts_.shared_program;
  seen.is_worker_full = session.is_full();
  return std::move(seen);
}

}  // namespace clprobe
