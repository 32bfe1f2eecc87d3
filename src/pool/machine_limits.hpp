#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/limits.hpp"
#include "probe/observation.hpp"

// What a limit of the machine may have caused is never the driver's fault.
namespace clprobe {

// As they were when first asked for.
const std::vector<os::Limit>& machine_limits();

// Whether it is so low that sound drivers fail under it.
bool is_tight(const os::Limit& limit);

// None if no limit explains what went wrong, or nothing did.
std::optional<os::Limit> limit_behind(const Observation& seen,
                                      const std::vector<os::Limit>& limits = machine_limits());

// "the address space is limited to 450000 KiB (ulimit -v)".
std::string in_words(const os::Limit& limit);
// "ulimit -v".
std::string setting_of(const os::Limit& limit);
// A command, or an option of a container's.
std::string how_to_raise(const os::Limit& limit);

}  // namespace clprobe
