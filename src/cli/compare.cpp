#include "cli/command.hpp"
#include "model/input_error.hpp"

namespace clprobe {

Command compare_command() {
  return {"compare", "Show what differs between reports", {}, {}, [](const Arguments&) -> ExitCode {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace clprobe
