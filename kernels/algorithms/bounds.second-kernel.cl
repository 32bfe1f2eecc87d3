/*!
[config]
summary: a kernel's check of the range's end is right after a kernel that spells it as a difference
subject: a kernel's bounds check, if an earlier kernel of the program writes its own as a difference
spec: OpenCL_C#operators
advice: Write each such check as a plain comparison: i < n.
trigger: compared-difference

[test]
kernel_name: second
global_size: 32
local_size: 32
arg_in:  0 buffer int[32] repeat 0
arg_in:  1 int 24
arg_out: 0 buffer int[32] 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 0 0 0 0 0 0 0 0
!*/
kernel void first(global int* out, int n) {
  int i = get_global_id(0);
  if (n - i > 4) out[i] = 2;
}

kernel void second(global int* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 1;
}
