#include "cli/command.hpp"
#include "model/input_error.hpp"

namespace clprobe {

Command doctor_command() {
  return {"doctor",
          "Say why a device is missing or unusable, and how to fix it",
          {},
          {},
          [](const Arguments&) -> ExitCode { throw InputError("this command is not built yet"); }};
}

}  // namespace clprobe
