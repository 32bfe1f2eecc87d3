#include "cli/command.hpp"
#include "model/input_error.hpp"

namespace clprobe {

Command repro_command() {
  return {"repro",
          "Write a standalone C program that shows a probe's result",
          {},
          {},
          [](const Arguments&) -> ExitCode { throw InputError("this command is not built yet"); }};
}

}  // namespace clprobe
