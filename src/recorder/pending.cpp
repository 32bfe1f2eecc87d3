#include "recorder/pending.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "recorder/folder.hpp"
#include "recorder/host_mistakes.hpp"
#include "recorder/native.hpp"
#include "recorder/watchpoint.hpp"

namespace clprobe::recorder {
namespace {

using MistakeKind = recording::HostMistake::Kind;

constexpr std::size_t most_pending = 32;

// What looking may cost, in bytes that take as long to copy. The first transfers are watched
// closely. Later ones share about a hundredth of the time.
class Budget {
 public:
  // How much of a new transfer to sample. With 0 it is not watched.
  std::size_t allowance() {
    const auto now = std::chrono::steady_clock::now();
    const auto passed = std::chrono::duration_cast<std::chrono::microseconds>(now - counted_to_);
    counted_to_ += passed;
    left_ = std::min(left_ + passed.count() * per_microsecond, most);
    return left_ <= 0 ? 0 : std::clamp<std::int64_t>(left_ / 32, 2048, 1 << 20);
  }
  void spend(std::int64_t cost) { left_ -= cost; }

  static constexpr std::int64_t of_watchpoint = 1 << 19;

 private:
  static constexpr std::int64_t most = 32 << 20;
  static constexpr std::int64_t per_microsecond = 16;

  std::int64_t left_ = most;
  std::chrono::steady_clock::time_point counted_to_ = std::chrono::steady_clock::now();
};

struct Pending {
  Transfer transfer;
  recording::CallName call;
  std::thread::id thread = std::this_thread::get_id();
  bool may_be_held_back = false;  // by a user event
  bool was_released = false;      // its queue, which on many drivers waits
  bool is_settled = false;        // there is nothing more to say of it
  Followers followers;
  std::optional<Sample> sample;
  std::vector<std::unique_ptr<Watchpoint>> watchpoints;
  std::atomic<std::int64_t>* as_unawaited = nullptr;

  bool is_own() const { return thread == std::this_thread::get_id(); }
  void stop_watching() {
    sample.reset();
    watchpoints.clear();
  }
};

std::atomic<bool> has_pending;
std::atomic<bool> is_blind;
std::atomic<int> open_user_events;
thread_local const recording::CallName* current_call = nullptr;
thread_local int call_depth = 0;
thread_local bool has_watchpoints = false;

std::atomic<std::int64_t>* accuse(const Pending& one, MistakeKind kind, bool is_certain,
                                  std::size_t position = 0) {
  return note_mistake(
      {.kind = kind,
       .is_certain = is_certain,
       .call = one.call,
       .noticed_in = current_call != nullptr ? *current_call : recording::CallName(),
       .size = one.transfer.region.size(),
       .position = position});
}

void settle(Pending& one, MistakeKind kind, bool is_certain, std::size_t position = 0) {
  accuse(one, kind, is_certain, position);
  one.is_settled = true;
  one.stop_watching();
}

void check_sample(Pending& one) {
  const auto change = one.sample ? one.sample->change() : std::nullopt;
  one.sample.reset();
  if (!change) return;
  if (change->is_freed) {
    settle(one, one.transfer.is_read ? MistakeKind::target_freed : MistakeKind::source_freed, true);
  } else if (!one.transfer.is_read) {
    settle(one, MistakeKind::source_changed, !one.may_be_held_back, change->position);
  }
}

void check_watchpoints(Pending& one) {
  for (const auto& watchpoint : one.watchpoints) {
    const auto access = watchpoint->take_access();
    if (access == Watchpoint::Access::certain)
      return settle(one, MistakeKind::target_touched, true, watchpoint->position());
    if (access == Watchpoint::Access::possible)
      accuse(one, MistakeKind::target_touched, false, watchpoint->position());
  }
}

struct Transfers {
  std::vector<Pending> pending;
  AddressSet shared;  // with the driver, so that a change there shows nothing
  Budget budget;
  bool has_awaited_a_read = false;

  void remove_if(const auto& is_over) {
    board().host.pending_transfers -=
        static_cast<std::int64_t>(std::erase_if(pending, [&](const Pending& one) {
          if (!is_over(one)) return false;
          if (one.as_unawaited != nullptr) --*one.as_unawaited;
          return true;
        }));
    has_pending = !pending.empty();
  }

  // For those that may still be running.
  void let_go_if(const auto& is_meant) {
    remove_if([&](const Pending& one) {
      if (!is_meant(one)) return false;
      if (one.transfer.is_read) shared.add(one.transfer.region);
      return true;
    });
  }

  void check_before(const Point& point) {
    for (auto& one : pending) {
      if (one.sample && one.followers.include(point)) check_sample(one);
    }
  }

  void end_before(const Point& point) {
    // Another thread's transfer may have been enqueued while this one was waiting.
    let_go_if([&](const Pending& one) { return !one.is_own() && one.followers.include(point); });
    remove_if([&](const Pending& one) { return one.followers.include(point); });
  }

  void note_awaited(const Point& point) {
    for (const auto& one : pending)
      has_awaited_a_read |= one.transfer.is_read && one.followers.include(point);
  }

  // No point is a use by the host itself.
  void note_use(const HostRegion& region, const Point* point) {
    for (auto& one : pending) {
      if (!one.transfer.is_read || one.is_settled || !one.transfer.region.surely_overlaps(region))
        continue;
      if (point != nullptr && (open_user_events > 0 || one.followers.include(*point))) {
        one.is_settled = true;
      } else if (!one.was_released) {
        settle(one, MistakeKind::target_handed_on, true);
      }
    }
  }

  void watch_target(Pending& one) {
    const auto& region = one.transfer.region;
    // Only to see whether it is freed.
    one.sample = Sample::of(region, 2);
    const auto size = region.size();
    std::vector<std::size_t> positions{0};
    if (size >= 512) positions.push_back(size / 16 * 8);
    if (size > 8) positions.push_back((size - 1) / 4 * 4);
    for (const auto position : positions) {
      budget.spend(Budget::of_watchpoint);
      auto watchpoint = Watchpoint::at(region, position);
      if (watchpoint == nullptr) break;
      one.watchpoints.push_back(std::move(watchpoint));
      has_watchpoints = true;
    }
  }

  bool is_being_read_into(const HostRegion& region) const {
    return std::any_of(pending.begin(), pending.end(), [&](const Pending& one) {
      return one.transfer.is_read && one.transfer.region.may_overlap(region);
    });
  }

  Pending* add(const Transfer& transfer) {
    const auto& region = transfer.region;
    // A call within a call may be the driver's own.
    if (call_depth > 1 || pending.size() >= most_pending || shared.touches(region)) {
      if (transfer.is_read) shared.add(region);
      return nullptr;
    }
    const auto allowance = budget.allowance();
    if (!transfer.is_read && (allowance == 0 || is_being_read_into(region))) return nullptr;
    auto& one = pending.emplace_back(Pending{transfer, *current_call});
    one.may_be_held_back = open_user_events > 0;
    ++board().host.pending_transfers;
    has_pending = true;
    if (!transfer.is_read) {
      one.sample = Sample::of(region, allowance);
    } else if (allowance > 0) {
      watch_target(one);
    }
    if (one.sample) budget.spend(2 * one.sample->cost());
    return &one;
  }
};

void with_transfers(const auto& action) {
  if (!is_blind && !native::is_forked()) with_lock<Transfers>(action);
}

void if_any_is_pending(const auto& action) {
  if (has_pending.load(std::memory_order_relaxed)) with_transfers(action);
}

}  // namespace

void begin_call(const recording::CallName& call) {
  if (call_depth++ > 0) return;
  current_call = &call;
  if (!std::exchange(has_watchpoints, false)) return;
  with_transfers([](Transfers& all) {
    for (auto& one : all.pending) {
      if (!one.is_own()) continue;
      check_watchpoints(one);
      has_watchpoints |= !one.watchpoints.empty();
    }
  });
}

void end_call() {
  if (--call_depth > 0) return;
  current_call = nullptr;
  if (!has_watchpoints) return;
  // Some drivers copy in the thread that calls them.
  with_transfers([](Transfers& all) {
    for (auto& one : all.pending) {
      for (const auto& watchpoint : one.watchpoints) {
        if (one.is_own()) watchpoint->take_access();
      }
    }
  });
}

void before_command(const Command& command) {
  if (!command.blocks && !command.transfer) return;
  if_any_is_pending([&](Transfers& all) {
    if (command.blocks) all.check_before(command.point);
    if (!command.transfer) return;
    // A read may change what an earlier write has sent. A write from the same place takes over.
    const auto& [region, is_read] = *command.transfer;
    const auto is_replaced = [&, &region = region, is_read = is_read](const Pending& one) {
      const auto& earlier = one.transfer.region;
      return !one.transfer.is_read &&
             (is_read ? earlier.may_overlap(region) : earlier.start == region.start);
    };
    for (auto& one : all.pending) {
      if (is_replaced(one)) check_sample(one);
    }
    all.remove_if(is_replaced);
  });
}

void after_command(Driver& driver, const Command& command) {
  const bool stays_pending = command.transfer && !command.blocks;
  if (!stays_pending && !has_pending.load(std::memory_order_relaxed)) return;
  const auto& point = command.point;
  const bool orders_queue =
      command.is_barrier || (ask<cl_command_queue_properties>(driver.real.clGetCommandQueueInfo,
                                                              point.queue, CL_QUEUE_PROPERTIES) &
                             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  auto* event = command.event != nullptr ? *command.event : nullptr;
  with_transfers([&](Transfers& all) {
    if (command.transfer && !command.transfer->is_read)
      all.note_use(command.transfer->region, &point);
    if (command.blocks) return all.end_before(point);
    for (auto& one : all.pending) {
      if (one.followers.include(point)) one.followers.add(point.queue, event, orders_queue);
    }
    if (!orders_queue) all.let_go_if([](const Pending& one) { return one.followers.is_full(); });
    if (auto* added = stays_pending ? all.add(*command.transfer) : nullptr)
      added->followers.add(point.queue, event, orders_queue);
  });
}

void before_wait(const Point& point) {
  if_any_is_pending([&](Transfers& all) { all.check_before(point); });
}

void after_wait(const Point& point) {
  if_any_is_pending([&](Transfers& all) {
    all.note_awaited(point);
    all.end_before(point);
  });
}

void may_learn_of(const std::optional<Point>& point) {
  if_any_is_pending([&](Transfers& all) {
    if (point) all.note_awaited(*point);
    const auto is_meant = [&](const Pending& one) {
      return !point || one.followers.include(*point);
    };
    for (auto& one : all.pending) {
      if (is_meant(one)) check_sample(one);
    }
    all.let_go_if(is_meant);
  });
}

void note_queue_release(cl_command_queue queue) {
  if_any_is_pending([&](Transfers& all) {
    for (auto& one : all.pending) {
      if (!one.followers.include({queue, {}, true})) continue;
      check_sample(one);
      one.stop_watching();
      one.was_released = true;
    }
    all.remove_if([](const Pending& one) { return one.was_released && !one.transfer.is_read; });
  });
}

void note_host_use(const HostRegion& region) {
  if (region.size() > 0) if_any_is_pending([&](Transfers& all) { all.note_use(region, nullptr); });
}

void note_shared_with_driver(const HostRegion& region) {
  if (region.size() == 0) return;
  with_transfers([&](Transfers& all) {
    all.shared.add(region);
    all.let_go_if([&](const Pending& one) { return one.transfer.region.may_overlap(region); });
  });
}

void count_user_events(int change) { open_user_events += change; }

void give_up_on_transfers() {
  with_transfers([](Transfers& all) {
    is_blind = true;
    all.remove_if([](const Pending& /*any*/) { return true; });
  });
}

void note_unawaited_reads() {
  if_any_is_pending([](Transfers& all) {
    for (auto& one : all.pending) {
      if (!one.transfer.is_read || !one.is_own()) continue;
      const bool was_watched = !one.watchpoints.empty();
      check_watchpoints(one);
      one.stop_watching();
      // A program that waits for its other reads may merely have no use for the last.
      const bool is_certain = !was_watched && !one.was_released && !all.has_awaited_a_read;
      if (!one.is_settled) one.as_unawaited = accuse(one, MistakeKind::never_awaited, is_certain);
    }
  });
}

}  // namespace clprobe::recorder
