/*!
[config]
summary: sub_sat of the result of mul_hi is right
spec: OpenCL_C#integer-functions
advice: Pass the inner result through a volatile variable.
trigger: sub_sat(
impact: rare
after: integer.sub_sat integer.mul_hi

[test]
kernel_name: sub_sat_of_mul_hi
global_size: 2
local_size: 2
arg_out: 0 buffer uint[2] 1 0
arg_in:  1 buffer uint[2] 1928375396 3
!*/
kernel void sub_sat_of_mul_hi(global uint* out, global const uint* in) {
  out[get_local_id(0)] = sub_sat(mul_hi(in[1], in[0]), (uint)get_local_id(0));
}
