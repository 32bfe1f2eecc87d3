/*!
[config]
workaround_for: language.swizzle.half-of-three
advice: Name the lanes one by one, as in .z and .y, instead of .hi and .odd.

[test]
kernel_name: named_lanes
global_size: 1
arg_in:  1 buffer int[4] 1 2 3 4
arg_out: 0 buffer int[2] 3 2
!*/
kernel void named_lanes(global int* out, global const int4* in) {
  out[0] = in[0].xyz.z;
  out[1] = in[0].xyz.y;
}
