#pragma once

#include <string>

#include "kernel_source/outline.hpp"

namespace clprobe::kernel_source {

// What a kernel's source suggests. It chooses experiments, and may hold back blame, but never
// gives any.
struct Traits {
  bool has_floats = false;
  bool has_doubles = false;
  bool has_only_doubles = false;
  bool reinterprets = false;  // floats may lie in memory of another type
  bool has_signed_integers = false;
  bool casts_pointers = false;
  std::string_view three_lanes_of;  // the scalar of a vector whose fourth lane is padding
  bool hides_padding = false;       // of a struct or a vector of three, in memory of another type
  bool points_to_private = false;   // where no index is checked
  bool has_restrict = false;
  bool keeps_pointers = false;  // it may load one from memory, or store one

  bool uses_groups = false;
  bool has_barriers = false;
  bool has_hidden_barriers = false;  // that are not spelled out in the kernel's own body
  bool may_diverge = false;          // a barrier may depend on a work-item's id
  bool has_uneven_barrier = false;   // in a branch or a loop that does
  bool updates_in_helper = false;    // shared memory, where no log sees it
  bool has_sub_groups = false;
  bool fixes_lanes = false;  // a built-in function goes by the real order of work-items

  bool has_atomics = false;
  bool has_fences = false;
  bool uses_atomic_results = false;  // or has atomics of two kinds, which need not commute
  bool exchanges = false;            // what an atomic stores depends on its turn
  bool loops_end = true;             // whatever the values are, by the look of them
  bool may_wait = false;             // for another work-item

  bool reads_machine = false;  // through assembly, a clock, an address or a macro of the device
  bool names_its_file = false;
  bool has_program_variable = false;
};

Traits traits_of(const Outline& outline, std::string_view kernel);

}  // namespace clprobe::kernel_source
