#include "watch/recorder_image.hpp"

#ifdef CLPROBE_RECORDER
asm(".section " CLPROBE_READ_ONLY_SECTION
    "\n"
    "clprobe_recorder_start: .incbin \"" CLPROBE_RECORDER
    "\"\n"
    "clprobe_recorder_end:\n"
    ".text");
#pragma GCC visibility push(hidden)
extern "C" const char clprobe_recorder_start[], clprobe_recorder_end[];
#pragma GCC visibility pop
#endif

namespace clprobe::watch {

std::string_view recorder_image() {
#ifdef CLPROBE_RECORDER
  return {clprobe_recorder_start, clprobe_recorder_end};
#else
  return {};
#endif
}

}  // namespace clprobe::watch
