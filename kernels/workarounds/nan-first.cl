/*!
[config]
workaround_for: math.convert-sat-nan

[test]
kernel_name: nan_first
global_size: 3
arg_in:  1 buffer uint[3] 0x7FC00000 0x40200000 0x7F800000
arg_out: 0 buffer int[3] 0 2 2147483647
!*/
kernel void nan_first(global int* out, global const float* in) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = isnan(x) ? 0 : convert_int_sat(x);
}
