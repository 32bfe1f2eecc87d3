#include "cli/command.hpp"
#include "model/input_error.hpp"

namespace clprobe {

Command info_command() {
  return {"info",
          "Show every property that each device claims",
          {},
          {},
          [](const Arguments&) -> ExitCode { throw InputError("this command is not built yet"); }};
}

}  // namespace clprobe
