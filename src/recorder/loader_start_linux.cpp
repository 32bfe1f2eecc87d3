#include "recorder/loader_start.hpp"

#include <dlfcn.h>
#include <unwind.h>

#include <algorithm>
#include <array>

namespace clprobe::recorder {
namespace {

// Return addresses, innermost first.
struct Stack {
  std::array<const void*, 24> frames{};
  std::size_t depth = 0;
};

// The two frames from which the loader's start was entered, usually through pthread_once.
thread_local std::array<const void*, 2> way_into_start;

// backtrace() would load a library into the program.
Stack own_stack() {
  Stack stack;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& [frames, depth] = *static_cast<Stack*>(data);
        frames[depth++] = reinterpret_cast<const void*>(_Unwind_GetIP(context));
        return depth < frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &stack);
  return stack;
}

const void* library_at(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

}  // namespace

void note_loader_start(const void* caller) {
  const auto frames = own_stack().frames;
  const auto* loader = library_at(caller);
  const auto* outside = std::find_if(std::find(frames.begin(), frames.end(), caller), frames.end(),
                                     [&](const void* one) { return library_at(one) != loader; });
  if (frames.end() - outside >= 2) way_into_start = {outside[0], outside[1]};
}

bool is_loader_starting() {
  if (way_into_start[0] == nullptr) return false;
  const auto frames = own_stack().frames;
  if (std::search(frames.begin(), frames.end(), way_into_start.begin(), way_into_start.end()) !=
      frames.end())
    return true;
  way_into_start = {};
  return false;
}

}  // namespace clprobe::recorder
