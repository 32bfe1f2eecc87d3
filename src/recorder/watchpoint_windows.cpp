#include "recorder/folder.hpp"
#include "recorder/watchpoint.hpp"

namespace clprobe::recorder {

// A debug register would raise an exception here, which the program and its debugger could see.
std::unique_ptr<Watchpoint> Watchpoint::at(const HostRegion& /*region*/, std::size_t /*position*/) {
  board().coverage.has_unwatched_target = true;
  return nullptr;
}

Watchpoint::~Watchpoint() = default;

Watchpoint::Access Watchpoint::take_access() { return Access::none; }

}  // namespace clprobe::recorder
