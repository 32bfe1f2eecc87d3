// The life of a rig, of an attempt and of a case.
#include "probe/rig.hpp"

#include "opencl/enumeration.hpp"
#include "text/format.hpp"

namespace clprobe {

Rig::Rig(Loader& loader, RigObserver& observer, Workplace workplace)
    : Checks(loader, observer), observer_(observer), workplace_(std::move(workplace)) {
  const auto platforms = all_platforms(*this);
  if (workplace_.platform_index >= platforms.size()) {
    throw CallFailed(cl::GetPlatformIDs.name, CL_INVALID_PLATFORM);
  }
  const auto platform = platforms.element(workplace_.platform_index);
  const auto devices = all_devices(*this, platform);
  if (workplace_.device_index >= devices.size()) {
    throw CallFailed(cl::GetDeviceIDs.name, CL_DEVICE_NOT_FOUND);
  }
  platform_ = Platform(declare_given("platform", platform.span));
  device_ = Device(declare_given("device", devices.element(workplace_.device_index).span));
}

Context Rig::new_context() {
  const auto properties = list<cl_context_properties>({NAMED(CL_CONTEXT_PLATFORM), platform_, 0});
  return create(cl::CreateContext, properties, 1, device_, nullptr, nullptr);
}

const Context& Rig::context() {
  if (!context_) context_ = new_context();
  return context_;
}

const Context& Rig::other_context() {
  if (!other_context_) other_context_ = new_context();
  return other_context_;
}

const Queue& Rig::queue() {
  if (!queue_) queue_ = create(cl::CreateCommandQueue, context(), device_, 0);
  return queue_;
}

void Rig::shut_down() {
  programs_.clear();
  queue_ = {};
  context_ = other_context_ = {};
  let_go_of_variables(0);
}

void Rig::whereabouts_changed() { observer_.moved_to(whereabouts_); }

// After a failure nothing is released, nor waited for: the driver may be in no state for it.
void Rig::tidy_up(std::size_t variables_before) {
  if (queue_ && variables_kept() > variables_before) call(cl::Finish, queue_);
  let_go_of_variables(variables_before);
}

void Rig::in_case(const std::string& label, const std::function<void()>& body) {
  // A reproducer drops whole cases, so nothing that later ones use may be made inside this one.
  queue();
  const auto programs_before = is_tracing() ? programs_ : decltype(programs_)();
  const auto other_context_before = other_context_;
  const auto variables_before = variables_kept();
  const auto outer = whereabouts_;

  whereabouts_.case_label = outer.case_label.empty() ? label : outer.case_label + ", " + label;
  whereabouts_changed();
  note(trace::BeginCase{label});
  try {
    body();
  } catch (const ProbeSkipped& skipped) {
    last_skip_ = skipped.reason;
  }
  if (is_tracing()) {
    programs_ = programs_before;
    other_context_ = other_context_before;
  }
  tidy_up(variables_before);
  note(trace::EndCase{});
  whereabouts_.case_label = outer.case_label;
  judge_as(outer.severity);
}

void Rig::run_body(const Job& job) {
  const auto variables_before = variables_kept();
  try {
    if (job.is_sequel) {
      probe_->sequel(*this, job.handed_over);
    } else {
      probe_->body(*this);
    }
  } catch (const ProbeSkipped& skipped) {
    last_skip_ = skipped.reason;
    expectations_ = 0;
  }
  tidy_up(variables_before);
  if (expectations_ > 0 || !attempt_.handed_over.empty()) return;
  if (last_skip_.empty()) throw std::logic_error("the probe checked nothing");
  attempt_.result.outcome = Outcome::skipped;
  attempt_.result.reason = last_skip_;
}

Attempt Rig::attempt(const Probe& probe, const Job& job) {
  probe_ = &probe;
  job_ = &job;
  may_share_ = !job.shared_parts.empty();
  attempt_ = {.result = {.id = probe.id}};
  whereabouts_ = {};
  expectations_ = 0;
  next_summary_.clear();
  last_skip_.clear();
  judge_as(probe.severity);

  const auto block = [&](std::string reason) {
    attempt_.result = {.id = probe.id, .outcome = Outcome::blocked, .reason = std::move(reason)};
  };
  try {
    run_body(job);
  } catch (const ProbeFailed&) {
  } catch (const CallFailed& failed) {
    next_summary_.clear();
    record_error_status(failed.function, failed.status);
    record_failure({failed.what(), "CL_SUCCESS",
                    failed.status == CL_SUCCESS ? "NULL" : status_name(failed.status)});
  } catch (const FunctionMissing& missing) {
    block(missing.what());
  } catch (const ClaimMissing& missing) {
    block(missing.what());
  } catch (const std::exception& error) {
    block(text::format("clprobe could not finish this probe: {}", error.what()));
  }
  attempt_.shared_program = whereabouts_.shared_program;
  if (attempt_.result.failed() && probe.diagnose != nullptr) probe.diagnose(attempt_);
  return std::move(attempt_);
}

}  // namespace clprobe
