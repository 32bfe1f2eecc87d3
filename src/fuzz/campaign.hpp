#pragma once

#include "fuzz/faults.hpp"

namespace clprobe::fuzz {

using Seconds = std::chrono::duration<double>;

struct Budget {
  std::uint64_t seed = 0;
  std::uint64_t count = UINT64_MAX;  // of the seed's kernels
  // For searching and reducing. With none, nothing depends on a clock or on the number of workers,
  // so a seed and a count always give the same faults. Reducing is then charged by its work.
  std::optional<Seconds> whole;
  Seconds reduction{};  // at most
};

struct CampaignResult {
  std::uint64_t kernels = 0;  // that were run
  Seconds searched{};
  std::optional<Seconds> first_fault;  // into the search
  std::vector<Fault> faults;
};

// Called by one thread at a time.
using Watcher =
    std::function<void(const CampaignResult& so_far, std::size_t faults, bool is_reducing)>;

// Searches one device for faults, and reduces them. After Ctrl-C it returns what it has.
CampaignResult fuzz_device(Target target, const DeviceSettings& settings, const Budget& budget,
                           const Watcher& watcher);

}  // namespace clprobe::fuzz
