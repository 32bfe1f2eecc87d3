#pragma once

#include "recorder/host_record.hpp"

namespace clprobe::recorder {

// Puts it on the board, with the calling thread's place. Lowering the count that is returned takes
// it back. That is null if the board is full.
std::atomic<std::int64_t>* note_mistake(recording::HostMistake mistake);

}  // namespace clprobe::recorder
