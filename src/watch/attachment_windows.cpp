#include "text/format.hpp"
#include "watch/attachment.hpp"
#include "watch/recorder_image.hpp"

namespace clprobe::watch {

// It is injected into each process. The loader has to be told only of drivers that the user names.
Attachment attach_recorder(const WatchSettings& settings, const std::string& /*outer*/,
                           const std::string& home) {
  Attachment attachment{home + "\\clprobe-recorder.dll"};
  os::write_file(attachment.library, recorder_image());
  if (settings.are_libraries_chosen)
    attachment.environment.push_back({"OCL_ICD_FILENAMES", text::join(settings.libraries, ";")});
  return attachment;
}

bool has_used_opencl(std::int64_t process, const Attachment& /*attachment*/,
                     const std::string& folder) {
  return os::exists(text::format("{}/{}{}", folder, process, recording::user_suffix));
}

const char* advice_on_unloaded_driver() {
  return "Look for an old OpenCL.dll, or a library of the driver's, beside the program. A program "
         "that runs as administrator gets only the drivers in the registry.";
}

const char* advice_on_unseen_calls() {
  return "Check that it is set to use OpenCL. If it hands its work to a service, or to a process "
         "that runs as administrator or was already running, watch that one.";
}

}  // namespace clprobe::watch
