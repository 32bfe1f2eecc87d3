#include "pool/machine_limits.hpp"

#include <array>

#include "opencl/headers.hpp"
#include "os/system.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr std::uint64_t kibibyte = 1024;
constexpr std::uint64_t mebibyte = kibibyte * kibibyte;

struct ResourceFacts {
  const char* subject;
  const char* unit;  // null for bytes
  const char* setting;
  const char* ample;
  // A limit below this is tight. CPU drivers start a thread for each core.
  std::uint64_t needed;
  std::uint64_t needed_for_each_core = 0;
};

const ResourceFacts& facts_of(const os::Limit& limit) {
  static constexpr std::array<ResourceFacts, 9> table{{
      {"the address space is", nullptr, "ulimit -v", "unlimited", 3072 * mebibyte, 128 * mebibyte},
      {"a process's data is", nullptr, "ulimit -d", "unlimited", 2048 * mebibyte, 32 * mebibyte},
      {"the stack is", nullptr, "ulimit -s", "8192", 8000 * kibibyte},
      {"files are", nullptr, "ulimit -f", "unlimited", 64 * mebibyte},
      {"open files are", "", "ulimit -n", "1024", 64},
      {"processes and threads are", "", "ulimit -u", "16384", 128, 12},
      {"CPU time is", " s", "ulimit -t", "unlimited", 0},
      {"the container's memory is", nullptr, "--memory", "4g", 1024 * mebibyte},
      {"the container's processes and threads are", "", "--pids-limit", "16384", 128, 12},
  }};
  return table.at(static_cast<std::size_t>(limit.resource));
}

bool is_out_of_memory(const Failure& failure) {
  return failure.kind == Failure::Kind::refusal &&
         (failure.status == CL_OUT_OF_HOST_MEMORY ||
          failure.status == CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

// A driver that is denied something dies, refuses a call or drops a launch. It computes no wrong
// value.
bool is_a_breakdown(const Observation& seen) {
  if (seen.obstacle) {
    return seen.obstacle->kind == Obstacle::Kind::no_worker ||
           seen.obstacle->kind == Obstacle::Kind::internal_error ||
           seen.obstacle->kind == Obstacle::Kind::out_of_memory;
  }
  return seen.failure && (seen.failure->kind >= Failure::Kind::device_gone ||
                          seen.is(Failure::Kind::refusal) || seen.failure->nothing_stored);
}

bool explains(const os::Limit& limit, const Observation& seen) {
  using enum os::Resource;
  const auto failure = seen.failure.value_or(Failure());
  const bool is_starved = is_tight(limit) && is_a_breakdown(seen);
  switch (limit.resource) {
    case address_space:
    case data:
      return is_starved || is_out_of_memory(failure) ||
             (seen.obstacle && seen.obstacle->kind == Obstacle::Kind::out_of_memory);
    case stack:
      return is_starved && failure.kind == Failure::Kind::crash;
    case file_size:
      return is_starved || failure.signal == "SIGXFSZ";
    case cpu_time:
      return failure.signal == "SIGXCPU" || failure.signal == "SIGKILL";
    case container_memory:
      return failure.signal == "SIGKILL";
    default:
      return is_starved;
  }
}

}  // namespace

const std::vector<os::Limit>& machine_limits() {
  static const auto limits = os::limits();
  return limits;
}

bool is_tight(const os::Limit& limit) {
  const auto& facts = facts_of(limit);
  return limit.amount < facts.needed + facts.needed_for_each_core * os::core_count();
}

std::optional<os::Limit> limit_behind(const Observation& seen,
                                      const std::vector<os::Limit>& limits) {
  for (const auto& limit : limits) {
    if (explains(limit, seen)) return limit;
  }
  return std::nullopt;
}

std::string in_words(const os::Limit& limit) {
  const auto& facts = facts_of(limit);
  const auto amount = facts.unit != nullptr ? text::format("{}{}", limit.amount, facts.unit)
                                            : text::format("{} KiB", limit.amount / kibibyte);
  return text::format("{} limited to {} ({})", facts.subject, amount, facts.setting);
}

std::string setting_of(const os::Limit& limit) { return facts_of(limit).setting; }

std::string how_to_raise(const os::Limit& limit) {
  const auto& facts = facts_of(limit);
  return text::format("{} {}", facts.setting, facts.ample);
}

}  // namespace clprobe
