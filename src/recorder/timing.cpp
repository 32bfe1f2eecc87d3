#include "recorder/timing.hpp"

#include <bit>
#include <deque>
#include <map>

#include "recorder/folder.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

struct Sample {
  cl_event event;
  std::uint64_t weight;
  recording::Profile::Activity* activity;
  recording::Launch* launch;
};

struct Samples {
  std::map<std::pair<const Driver*, cl_command_queue>, std::deque<Sample>> by_queue;
};

struct TimedQueues {
  std::map<cl_command_queue, std::vector<cl_queue_properties>> own_lists;
};

std::atomic<std::uint64_t> samples_waiting;

std::atomic<std::uint64_t> samples_taken;

// A sample costs microseconds, so one in each millisecond does not slow the program down.
bool can_spare_a_sample() {
  constexpr std::uint64_t at_first = 4096;
  static const auto start = native::rough_milliseconds();
  return samples_taken < at_first + native::rough_milliseconds() - start &&
         samples_waiting < 4 * at_first;
}

// False if its command has not ended.
bool add_time_of(const cl_icd_dispatch& real, const Sample& sample) {
  const auto status =
      ask<cl_int>(real.clGetEventInfo, sample.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status > CL_COMPLETE) return false;
  const auto time_of = [&](cl_profiling_info moment) {
    return ask<cl_ulong>(real.clGetEventProfilingInfo, sample.event, moment);
  };
  const auto start = status == CL_COMPLETE ? time_of(CL_PROFILING_COMMAND_START) : 0;
  const auto end = start > 0 ? time_of(CL_PROFILING_COMMAND_END) : 0;
  // A driver without a clock may only number the moments.
  const auto nanoseconds = end > start + 1 ? (end - start) * sample.weight : 0;
  sample.activity->nanoseconds += nanoseconds;
  if (sample.launch != nullptr)
    with_lock<Samples>([&](Samples& /*samples*/) { sample.launch->nanoseconds += nanoseconds; });
  real.clReleaseEvent(sample.event);
  --samples_waiting;
  return true;
}

}  // namespace

std::uint64_t Sampler::next_weight(std::uint64_t size) {
  constexpr std::uint64_t thinning = 32;
  auto& [seen, last_chosen, next_chosen] =
      strata_[std::min<std::size_t>(std::bit_width(size) / 2, strata_.size() - 1)];
  const auto number = ++seen;
  if (number < next_chosen && !can_spare_a_sample()) return 0;
  ++samples_taken;
  // An uneven step, so that it does not keep to one phase of the program's loop.
  const auto step = number / thinning;
  next_chosen = number + 1 + (step > 1 ? (number * 0x9E3779B97F4A7C15U >> 32U) % step : 0);
  const auto last = last_chosen.exchange(number);
  return number > last ? number - last : 0;
}

void TimedCommand::hand_over() const {
  if (event_ != nullptr && of_program_ != nullptr)
    driver_.real.clRetainEvent(*of_program_ = event_);
}

void TimedCommand::add_to(cl_command_queue queue, recording::Profile::Activity& activity,
                          recording::Launch* launch) const {
  ++activity.count;
  if (event_ == nullptr) return;
  activity.estimated += weight_ - 1;
  ++samples_waiting;
  with_lock<Samples>([&](Samples& samples) {
    samples.by_queue[{&driver_, queue}].push_back({event_, weight_, &activity, launch});
  });
}

void collect_times(Driver& driver) {
  if (samples_waiting == 0) return;
  decltype(Samples::by_queue) taken;
  with_lock<Samples>([&](Samples& samples) {
    for (auto one = samples.by_queue.begin(); one != samples.by_queue.end();) {
      if (one->first.first == &driver)
        taken.insert(samples.by_queue.extract(one++));
      else
        ++one;
    }
  });
  for (auto& [key, waiting] : taken) {
    while (!waiting.empty() && add_time_of(driver.real, waiting.front())) waiting.pop_front();
    if (waiting.empty()) continue;
    with_lock<Samples>([&key = key, &waiting = waiting](Samples& samples) {
      auto& later = samples.by_queue[key];
      waiting.insert(waiting.end(), later.begin(), later.end());
      later = std::move(waiting);
    });
  }
}

cl_command_queue create_timed_queue(
    const cl_queue_properties* list, bool has_list,
    const std::function<cl_command_queue(const cl_queue_properties*)>& create) {
  std::vector<cl_queue_properties> timed{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  cl_queue_properties modes = 0;
  const auto* end = list;
  for (; end != nullptr && *end != 0; end += 2) {
    if (*end == CL_QUEUE_PROPERTIES) timed[1] |= modes = end[1];
    if (*end != CL_QUEUE_PROPERTIES) timed.insert(timed.end(), end, end + 2);
  }
  timed.push_back(0);
  const bool is_left_alone = (modes & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) != 0;
  auto* queue = is_left_alone ? nullptr : create(timed.data());
  const bool is_hidden = queue != nullptr;
  if (!is_hidden) queue = create(list);
  with_lock<TimedQueues>([&](TimedQueues& queues) {
    queues.own_lists.erase(queue);
    if (!is_hidden) return;
    auto& own = queues.own_lists[queue];
    if (has_list && list != nullptr) own.assign(list, end + 1);
  });
  return queue;
}

std::optional<std::vector<cl_queue_properties>> hidden_properties_of(cl_command_queue queue) {
  return with_lock<TimedQueues>([&](TimedQueues& queues) {
    const auto found = queues.own_lists.find(queue);
    return found != queues.own_lists.end() ? std::optional(found->second) : std::nullopt;
  });
}

}  // namespace clprobe::recorder
