/*!
[config]
workaround_for: algorithms.bounds.second-kernel

[test]
kernel_name: after_plain
global_size: 32
local_size: 32
arg_in:  0 buffer int[32] repeat 0
arg_in:  1 int 24
arg_out: 0 buffer int[32] 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 0 0 0 0 0 0 0 0
!*/
kernel void plain(global int* out, int n) {
  int i = get_global_id(0);
  if (i < n - 4) out[i] = 2;
}

kernel void after_plain(global int* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 1;
}
