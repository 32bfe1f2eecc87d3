#pragma once

#include <optional>

#include "recorder/driver.hpp"

// The program's shared virtual memory, and its unified shared memory. Any thread may call these.
namespace clprobe::recorder {

struct Allocation {
  const void* start = nullptr;
  std::size_t size = 0;
  cl_mem_flags flags = 0;
  bool is_unified = false;
};

void note_allocation(const Allocation& allocation);
// A pointer just past its end counts too.
std::optional<Allocation> allocation_at(const void* pointer);
// Their addresses, in order.
std::vector<recording::Span> all_allocations();

using Readers = std::vector<const recording::Launch*>;
// The launch's snapshots read the allocation that starts here.
void note_reader(const void* start, const recording::Launch& launch);
Readers forget_allocation(const void* start);
// For one that a queue will free, perhaps after launches that are enqueued later.
void note_late_free();
bool has_late_frees();
// A program may see from the memory itself that a kernel has ended, and free it before the snapshot
// has been taken.
void await_snapshots(const Readers& readers);

}  // namespace clprobe::recorder
