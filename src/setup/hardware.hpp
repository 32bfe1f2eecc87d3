#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "setup/check.hpp"

namespace clprobe {

struct Gpu {
  std::uint64_t vendor = 0;   // on the PCI bus
  std::string kernel_driver;  // "" if none has taken it
};

struct DeviceNode {
  std::string path;
  std::string group;
  bool is_usable = false;
};

// As Linux shows it. Elsewhere it is empty.
struct Hardware {
  std::vector<Gpu> gpus;  // of the vendors that have OpenCL drivers
  std::vector<DeviceNode> nodes;
  bool is_container = false;
  bool is_wsl = false;
};

// From the sys, dev and proc under `root`, which is "" for this machine's.
Hardware read_hardware(const std::string& root);

// `gpu_vendors` has the vendor of each OpenCL device that is a GPU. Not everyone wants to use
// their GPU, so `of_absence` says how much it matters that one is idle.
Results check_hardware(const Hardware& hardware, const std::vector<std::uint64_t>& gpu_vendors,
                       Severity of_absence);

}  // namespace clprobe
