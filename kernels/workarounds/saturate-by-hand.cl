/*!
[config]
workaround_for: integer.mad_sat
advice: Compute the high half with mul_hi, and saturate yourself.

[test]
kernel_name: saturated
global_size: 4
arg_in:  1 buffer long[12] 9223372036854775807 2 0 9223372036854775807 -1 -9223372036854775807 5 -6 7 -9223372036854775807 3 1
arg_out: 0 buffer long[4] 9223372036854775807 -9223372036854775808 -23 -9223372036854775808
!*/
kernel void saturated(global long* out, global const long* in) {
  long3 v = vload3(get_global_id(0), in);
  ulong low = (ulong)v.x * (ulong)v.y + (ulong)v.z;
  long high = mul_hi(v.x, v.y) + (v.z >> 63) + (low < (ulong)v.z);
  out[get_global_id(0)] = high == as_long(low) >> 63 ? as_long(low) : high < 0 ? LONG_MIN : LONG_MAX;
}
