#include "cli/command.hpp"
#include "model/input_error.hpp"

namespace clprobe {

Command show_command() {
  return {"show", "Render a saved report", {}, {}, [](const Arguments&) -> ExitCode {
            throw InputError("this command is not built yet");
          }};
}

}  // namespace clprobe
