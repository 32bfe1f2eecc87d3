#include <filesystem>

#include "model/input_error.hpp"
#include "os/library.hpp"
#include "os/native_path.hpp"
#include "os/paths.hpp"
#include "pool/worker_process.hpp"
#include "text/format.hpp"
#include "watch/attachment.hpp"
#include "watch/recorder_image.hpp"

namespace clprobe::watch {
namespace {

// A process that has changed its user must still load the recorder, which leads it to the drivers.
// The recording is in another folder, and stays private.
void open_to_other_users(const std::string& outer, const std::string& home) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto allow = [&](const fs::path& path, int mode) {
    fs::permissions(path, static_cast<fs::perms>(mode), ignored);
  };
  for (const auto& entry : fs::recursive_directory_iterator(os::native(home), ignored))
    allow(entry.path(), entry.is_directory() ? 0755 : 0644);
  allow(os::native(home + recording::missed_file), 0666);
  allow(os::native(home), 0711);
  allow(os::native(outer), 0711);
}

}  // namespace

// The ICD loader finds it as the only driver.
Attachment attach_recorder(const WatchSettings& /*settings*/, const std::string& outer,
                           const std::string& home) {
  const auto library = home + "/libclprobe-recorder.so";
  os::write_file(library, recorder_image());
  // A loader would drop it without a word, and leave the program no device.
  try {
    const os::Library loaded(library);
  } catch (const std::runtime_error& error) {
    throw InputError(std::string("cannot load the recorder: ") + error.what() +
                     ". Set TMPDIR to a folder from which programs may run");
  }
  auto environment = environment_for({{library}}, home);
  open_to_other_users(outer, home);
  return {library, std::move(environment)};
}

bool has_used_opencl(std::int64_t process, const Attachment& attachment,
                     const std::string& /*folder*/) {
  return text::contains(os::peek(text::format("/proc/{}/maps", process), SIZE_MAX),
                        os::file_name(attachment.library));
}

const char* advice_on_unloaded_driver() {
  return "Look for a library that the program brings, or that its LD_LIBRARY_PATH names, and that "
         "takes the place of one of the driver's.";
}

const char* advice_on_unseen_calls() {
  return "Check that it is set to use OpenCL. If it is, something on the way has removed or "
         "replaced the variable OCL_ICD_VENDORS: set that for clprobe.";
}

}  // namespace clprobe::watch
