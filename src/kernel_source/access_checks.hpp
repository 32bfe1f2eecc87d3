#pragma once

#include "kernel_source/declarations.hpp"
#include "kernel_source/guards.hpp"

// The part of a kernel's guards that checks and logs its reads and writes.
namespace clprobe::kernel_source {

// Memory that a subscript may name.
struct Region {
  std::string start;  // as expressions
  std::string size;   // "" if it is unknown
  std::size_t dimensions = 1;
  std::size_t slack = 0;
  std::size_t declared_at = 0;
  bool is_shared = false;
  bool is_local = false;
  std::optional<std::size_t> argument;
  std::string pointer_type;  // if it is a pointer to global memory
};
using Regions = std::map<std::string_view, Region>;

struct AccessChecks {
  const Outline& outline;
  const Code& code;
  Rewriter& rewriter;
  const Regions& regions;
  GuardedKernel& kernel;
  bool logs;

  // Returns the address of its words in the control buffer.
  std::string add_site(Site site) const;
  // Each does nothing unless such an access starts at this token.
  bool check_index(std::size_t name) const;  // whether it is logged
  void check_pointer(std::size_t start) const;
  // One that is no plain subscript, such as "count++", "*sum += x" or "all[i].count++".
  void log_update(std::size_t start) const;
};

}  // namespace clprobe::kernel_source
