#pragma once

#include <cstdint>
#include <vector>

namespace clprobe::os {

enum class Resource : std::uint8_t {
  address_space,
  data,
  stack,
  file_size,
  open_files,
  processes,
  cpu_time,
  container_memory,
  container_processes,
};

// What this process and its children may use: bytes, seconds or a number.
struct Limit {
  Resource resource;
  std::uint64_t amount;
};

// Only those that are set.
std::vector<Limit> limits();

}  // namespace clprobe::os
