/*!
[config]
summary: an int that every work-item loads keeps its sign when it is widened to long
spec: OpenCL_C#explicit-casts
advice: Compare it as an int.
trigger: cast-to-long
impact: rare
after: atomics.counter

[test]
kernel_name: widened_lane
global_size: 2
local_size: 1
arg_in:  0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
arg_in:  1 buffer int8[2] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
!*/
kernel void widened_lane(global uint* positives, global const int8* in) {
  atomic_add(positives, (long)(in[1] ^ -65).s3 >= 1);
}
