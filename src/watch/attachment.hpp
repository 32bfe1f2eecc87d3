#pragma once

#include "watch/watching.hpp"

// How the recorder gets into a command, which each system does in its own way.
namespace clprobe::watch {

struct Attachment {
  std::string library;
  Variables environment;
};

// Puts the recorder into `home`, which is in the command's inherited folder `outer`. Throws
// InputError if no program could load it.
Attachment attach_recorder(const WatchSettings& settings, const std::string& outer,
                           const std::string& home);

// Of a process that is still running. The folder is that of the recording.
bool has_used_opencl(std::int64_t process, const Attachment& attachment, const std::string& folder);

// For a driver that works for clprobe, and not in the program's process.
const char* advice_on_unloaded_driver();
// For a command that has succeeded without a call that the recorder has seen.
const char* advice_on_unseen_calls();

}  // namespace clprobe::watch
