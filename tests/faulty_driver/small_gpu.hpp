#pragma once

#include <set>

#include "staging.hpp"

namespace faulty {

// A real GPU's claims. The staged device claims what both it and the wrapped driver have, and
// refuses the rest.
struct SmallGpu {
  cl_uint version = 120;  // as in __OPENCL_VERSION__
  bool is_embedded = false;
  size_t group = 0;
  size_t group_side = 0;
  size_t group_multiple = 0;
  bool limits_large_kernels = false;  // their groups shrink, as if for lack of registers
  cl_uint alignment_in_bits = 0;
  std::map<cl_device_info, cl_ulong> most;   // numbers
  std::map<cl_device_info, cl_ulong> flags;  // bit fields
  bool rounds_to_zero = false;               // it only claims so
  string extensions;
  string features;  // without "__opencl_c_"
};

extern const SmallGpu* small_gpu;

// Each makes one part of the driver act as small_gpu.
void claim_as_small_gpu(Table& table);
void compile_as_small_gpu(Table& table);
void refuse_as_small_gpu(Table& table);

// These three need the claims to be staged.
cl_device_id the_device();
cl_ulong claimed(cl_device_info property);
// The extensions and feature macros of the wrapped driver that small_gpu lacks.
const std::set<string>& withheld();

}  // namespace faulty
