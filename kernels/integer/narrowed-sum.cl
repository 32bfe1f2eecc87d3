/*!
[config]
summary: add_sat is right on longs that were converted from int by way of short
spec: OpenCL_C#integer-functions
advice: Use a plain addition, which cannot overflow there.
trigger: add_sat(
impact: rare
after: integer.add_sat

[test]
kernel_name: narrowed_sum
global_size: 2
local_size: 2
arg_out: 0 buffer long2[2] repeat 0 2
arg_in:  1 buffer int2[2] 84 2 2147483647 1
!*/
kernel void narrowed_sum(global long2* out, global const int2* in) {
  // Some compilers go wrong only with the multiplication by 1.
  out[get_global_id(0)] = add_sat((long2)(1), convert_long2(convert_int2(convert_short2(in[1])) * 1));
}
