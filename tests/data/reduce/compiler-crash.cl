/*!
# PoCL 7.1 aborts on it, and writes a graph of the kernel where it stands.
[config]
clc_version_min: 11
clc_version_max: 12

[test]
kernel_name: by_group
global_size: 8
local_size: 4
arg_in:  0 buffer uint[8] repeat 0
arg_in:  1 buffer int[8] repeat -842150451
arg_out: 1 buffer int[8] -5 56 2147483646 -1 1 1 1 1
arg_in:  2 buffer int[8] -5 56 2147483646 -1 -3 1 -2 81
!*/
kernel void by_group(global uint* out, global int* out2, global const int* in) {
  int b[3] = {0};
  uint id = get_global_id(0);
  int a = in[id];
  b[2] = b[2] ^ (int)((uint)b[1] + (uint)b[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  switch ((uint)get_group_id(0) % 4u) {
    case 0:
      break;
    case 1:
      barrier(CLK_LOCAL_MEM_FENCE);
      a = 1;
      break;
    default:
      atomic_xor(&out[4294967288u % (uint)get_local_size(0)], (uint)b[2] - 2u);
  }
  out2[id] = a;
}
