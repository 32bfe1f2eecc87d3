#include <exception>

#include "battery.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "pool/worker_process.hpp"
#include "worker/serving.hpp"

namespace clprobe {
namespace {

ExitCode run_command_line(const text::Strings& words) {
  os::prepare_console();
  os::catch_interrupts();
  exit_when_out_of_memory("");
  const auto invocation = parse_command_line(words);
  if (invocation.command != nullptr) return invocation.command->run(invocation.arguments);
  print(invocation.answer);
  return ExitCode::success;
}

int run_program(const text::Strings& words) {
  try {
    if (words == text::Strings{worker_argument}) {
      return serve_supervisor(probes::battery);
    }
    return static_cast<int>(run_command_line(words));
  } catch (const Interrupted&) {
    return static_cast<int>(ExitCode::interrupted);
  } catch (const std::exception& error) {
    complain(error.what());
    return static_cast<int>(ExitCode::bad_input);
  }
}

}  // namespace
}  // namespace clprobe

int main(int count, char** words) {
  return clprobe::run_program(clprobe::os::command_line(count, words));
}
