#include "recorder/host_memory.hpp"

namespace clprobe::recorder {

// Windows encrypts the headers of its blocks, and asking it about a wrong one can end the program.
std::optional<HeapBlock> HeapBlock::around(const HostRegion& /*region*/) { return std::nullopt; }

bool HeapBlock::is_freed() const { return false; }

}  // namespace clprobe::recorder
