#pragma once

#include "recorder/kernels.hpp"

namespace clprobe::recorder {

// Some bytes of a buffer or of an allocation.
struct MemoryRange {
  const void* whole = nullptr;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  cl_mem image = nullptr;  // as which they are read

  bool overlaps(const MemoryRange& other) const {
    return whole == other.whole && start < other.end && other.start < end;
  }
  bool operator==(const MemoryRange&) const = default;
};

MemoryRange range_of(const Dispatch& real, cl_mem memory);

// Decides where in its file each argument of a launch goes. Of those that share memory the first
// gets all of it, and the others are its aliases.
class Layout {
 public:
  // What one command of a snapshot reads.
  struct Source {
    cl_mem memory = nullptr;  // null for an allocation
    MemoryRange range;
    cl_mem_flags flags = 0;
    bool is_unified = false;
    std::size_t argument = 0;  // that holds it
    recording::Span on_host;   // the addresses of the program's memory that it uses, if any
  };

  // It may give the launch a gap.
  Layout(const Dispatch& real, WantedLaunch& wanted);

  std::vector<recording::Argument> arguments;
  std::vector<MemoryRange> ranges;  // one for each argument, which is empty if it holds no memory
  std::vector<Source> sources;
  std::uint64_t size = 0;

 private:
  std::uint64_t reserve(std::uint64_t bytes);
  void add(const Dispatch& real, const SetArgument& set, recording::Gap& gap);
  bool join(Source& later, const Source& earlier);
  void place(std::size_t owner);
};

}  // namespace clprobe::recorder
