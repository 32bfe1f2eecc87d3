#pragma once

#include <string>
#include <vector>

#include "os/process.hpp"

namespace clprobe::watch {

using Variables = std::vector<os::EnvironmentChange>;

struct LoadFailure {
  std::string library;
  std::string error;  // the dynamic linker's, or "" if it has loaded and offers no platform
};

// A process of the command that has asked its ICD loader for drivers.
struct Process {
  std::string program;
  std::string loader;  // "" if it is linked into the program
  std::vector<LoadFailure> failures;
  Variables changes;  // that the command itself has made to its environment
};

// From the recorder's folder. `given` is what clprobe has changed for the command.
std::vector<Process> read_processes(const std::string& folder, const Variables& given);

// The command's name, or if that only starts another program, the name of the one that used OpenCL.
std::string program_name(const std::string& command, const std::vector<Process>& processes);

}  // namespace clprobe::watch
