#include "os/host_state.hpp"

namespace clprobe::os {
namespace {

[[noreturn]] void refuse() { throw Unsupported("it needs a POSIX system"); }

}  // namespace

void set_own_handlers() { refuse(); }
std::vector<std::string> signals_taken_over() { refuse(); }
void with_children_ignored(const std::function<void()>& /*action*/) { refuse(); }
void with_interruptions(const std::function<void()>& /*action*/) { refuse(); }
std::size_t open_descriptor_count() { refuse(); }
std::vector<std::string> descriptors_left_to_children() { refuse(); }
std::uint64_t resident_bytes() { refuse(); }
std::string in_forked_child(const std::function<std::string()>& /*body*/) { refuse(); }

}  // namespace clprobe::os
