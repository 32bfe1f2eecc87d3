#include "recorder/host_call.hpp"

#include "recorder/folder.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {

// A signal's handler may exit while its thread holds a lock.
void look_at_exit() {
  if (!has_counted_calls() || native::is_forked() || this_thread().depth > 0) return;
  // A thread that has made no call may be the driver's own.
  for (auto& thread : board().threads) {
    if (thread.process == this_thread().process && this_thread().calls > 0) thread.was_left = true;
  }
  note_unawaited_reads();
  note_piles_at_exit();
}

void note_extension_for_host(std::string_view name) {
  using enum ObjectKind;
  if (name.starts_with("clCreate") || name.starts_with("clImport")) {
    for (const auto kind : {context, queue, memory, sampler, program, kernel, event})
      doubt_handles_of(kind);
  }
  if (name.starts_with("clSetKernel")) doubt_handles_of(memory);
  if (name.starts_with("clEnqueue")) doubt_handles_of(event);
  if (!name.starts_with("clCreateCommandQueue") && !name.starts_with("clCreateProgram"))
    give_up_on_transfers();
}

}  // namespace clprobe::recorder
