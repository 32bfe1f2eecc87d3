#include "watch/recorder_image.hpp"

#ifdef CLPROBE_RECORDER
asm(".pushsection .rodata\n"
    "clprobe_recorder_start: .incbin \"" CLPROBE_RECORDER
    "\"\n"
    "clprobe_recorder_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char clprobe_recorder_start[],
    clprobe_recorder_end[];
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
