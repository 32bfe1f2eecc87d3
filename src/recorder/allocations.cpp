#include "recorder/allocations.hpp"

#include <chrono>
#include <map>
#include <thread>

namespace clprobe::recorder {
namespace {

struct Allocations {
  struct Known {
    Allocation allocation;
    Readers readers;
  };
  std::map<std::uintptr_t, Known> by_start;
  bool has_late_frees = false;
};

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool is_over(const recording::Launch* launch) {
  return launch->has_ended != 0 || launch->lacks_outputs || launch->late_error.status != 0 ||
         launch->gap != recording::Gap::none;
}

}  // namespace

void note_allocation(const Allocation& allocation) {
  const auto start = address_of(allocation.start);
  with_lock<Allocations>([&](Allocations& all) {
    // Those that have gone with their context.
    auto& known = all.by_start;
    known.erase(known.lower_bound(start), known.lower_bound(start + allocation.size));
    known[start] = {allocation};
  });
}

std::optional<Allocation> allocation_at(const void* pointer) {
  return with_lock<Allocations>([&](Allocations& all) -> std::optional<Allocation> {
    const auto next = all.by_start.upper_bound(address_of(pointer));
    if (next == all.by_start.begin()) return std::nullopt;
    const auto& [start, known] = *std::prev(next);
    if (address_of(pointer) - start > known.allocation.size) return std::nullopt;
    return known.allocation;
  });
}

std::vector<recording::Span> all_allocations() {
  return with_lock<Allocations>([](Allocations& all) {
    std::vector<recording::Span> spans;
    for (const auto& [start, known] : all.by_start)
      spans.push_back({start, start + known.allocation.size});
    return spans;
  });
}

void note_reader(const void* start, const recording::Launch& launch) {
  with_lock<Allocations>([&](Allocations& all) {
    const auto found = all.by_start.find(address_of(start));
    if (found == all.by_start.end()) return;
    std::erase_if(found->second.readers, is_over);
    found->second.readers.push_back(&launch);
  });
}

Readers forget_allocation(const void* start) {
  return with_lock<Allocations>([&](Allocations& all) {
    const auto gone = all.by_start.extract(address_of(start));
    return gone.empty() ? Readers() : gone.mapped().readers;
  });
}

void note_late_free() {
  with_lock<Allocations>([](Allocations& all) { all.has_late_frees = true; });
}

bool has_late_frees() {
  return with_lock<Allocations>([](Allocations& all) { return all.has_late_frees; });
}

void await_snapshots(const Readers& readers) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  for (const auto* launch : readers) {
    while (launch->has_begun != 0 && !is_over(launch) &&
           std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(100us);
  }
}

}  // namespace clprobe::recorder
