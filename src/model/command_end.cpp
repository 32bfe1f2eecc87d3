#include "model/command_end.hpp"

namespace clprobe {

std::string failure_of_command(const Report& report) {
  const auto* status = field(report.command, "status");
  const auto* ended_by = held<std::string>(field(report.command, "ended_by"));
  if (status == nullptr || *status == 0 || (ended_by != nullptr && *ended_by == "seconds"))
    return "";
  return "the program has failed: its exit status was " + to_text(*status);
}

}  // namespace clprobe
