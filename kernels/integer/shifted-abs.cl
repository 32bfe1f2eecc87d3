/*!
[config]
summary: abs of the lowest short is negative again once it is converted to short
spec: OpenCL_C#integer-functions
advice: Pass the inner result through a volatile variable.
trigger: abs(
impact: rare
after: integer.abs

[test]
kernel_name: shifted_abs
arg_out: 0 buffer short8[1] 16 16383 3 0 15529 2544 -16384 3
arg_in:  1 buffer short8[1] 32 32766 -6 0 -31059 5088 -32768 6
!*/
kernel void shifted_abs(global short8* out, global const short8* in) {
  out[0] = convert_short8(abs(in[0])) >> (short8)(1);
}
