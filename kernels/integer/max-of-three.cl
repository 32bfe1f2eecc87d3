/*!
[config]
summary: the largest of three ints is right if one of them is negated
subject: the max of three ints, of which one is negated
spec: OpenCL_C#integer-functions
advice: Pass the inner result through a volatile variable.
trigger: max(
after: integer.max

[test]
kernel_name: max_of_three
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 4 4
arg_in:  1 buffer int[2] 1 2
arg_in:  2 buffer uchar[2] 1 2
!*/
kernel void max_of_three(global int* out, global const int* a, global const uchar* b) {
  out[get_global_id(0)] = max(a[1], max((int)b[1] * (int)b[1], a[1] * -4));
}
