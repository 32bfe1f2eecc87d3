#include "opencl/tracer.hpp"

#include <algorithm>
#include <utility>

namespace clprobe {

void Tracer::entering(const char* call) {
  const std::lock_guard lock(mutex_);
  position_.call = call;
  position_.inside = true;
  position_.entered = Clock::now();
  listeners.moved(position_);
  if (under_way_.empty()) busy_since_ = Clock::now();
  under_way_.push_back(call);
}

void Tracer::returned(const char* call) {
  const std::lock_guard lock(mutex_);
  under_way_.erase(std::find(under_way_.begin(), under_way_.end(), call));
  if (under_way_.empty()) in_driver_ += Clock::now() - busy_since_;
  position_.inside = !under_way_.empty();
  position_.call = position_.inside ? under_way_.back() : call;
  listeners.moved(position_);
}

void Tracer::moved_to(const Whereabouts& whereabouts) {
  const std::lock_guard lock(mutex_);
  position_.whereabouts = whereabouts;
  listeners.moved(position_);
  listeners.began_case();
}

void Tracer::record(const trace::Step& step) {
  const std::lock_guard lock(mutex_);
  if (is_tracing()) listeners.stepped(step);
}

Tracer::Clock::duration Tracer::take_time_in_driver() {
  const std::lock_guard lock(mutex_);
  return std::exchange(in_driver_, {});
}

}  // namespace clprobe
