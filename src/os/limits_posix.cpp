#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "os/limits.hpp"
#include "os/paths.hpp"

namespace clprobe::os {

std::vector<Limit> limits() {
  using enum Resource;
  std::vector<Limit> found;
  for (const auto& [resource, name] :
       {std::pair(address_space, RLIMIT_AS), std::pair(data, RLIMIT_DATA),
        std::pair(stack, RLIMIT_STACK), std::pair(file_size, RLIMIT_FSIZE),
        std::pair(open_files, RLIMIT_NOFILE), std::pair(processes, RLIMIT_NPROC),
        std::pair(cpu_time, RLIMIT_CPU)}) {
    rlimit limit{};
    const bool is_exempt = resource == processes && getuid() == 0;
    if (!is_exempt && getrlimit(name, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      found.push_back({resource, limit.rlim_cur});
  }
  for (const auto& [resource, file] : {std::pair(container_memory, "/sys/fs/cgroup/memory.max"),
                                       std::pair(container_processes, "/sys/fs/cgroup/pids.max")}) {
    const auto amount = std::strtoull(peek(file).c_str(), nullptr, 10);
    if (amount > 0) found.push_back({resource, amount});
  }
  return found;
}

}  // namespace clprobe::os
