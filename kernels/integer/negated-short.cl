/*!
[config]
summary: the negation of the lowest short wraps when it is cast back to short
spec: OpenCL_C#explicit-conversions
advice: Pass the inner result through a volatile variable.
trigger: cast-to-short
impact: rare

[test]
kernel_name: negated_short
arg_out: 0 buffer uint[1] 0
!*/
kernel void negated_short(global uint* out) {
  out[0] = convert_uint_sat((short)(0 - (short)(-32768 + (short)(uint)get_global_id(0))));
}
