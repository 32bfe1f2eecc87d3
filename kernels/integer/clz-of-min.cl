/*!
[config]
summary: clz of a short that min has made zero is 16
spec: OpenCL_C#integer-functions
advice: Pass the inner result through a volatile variable.
trigger: clz(
impact: rare
after: integer.clz

[test]
kernel_name: clz_of_min
arg_out: 0 buffer short[1] 16
arg_in:  1 buffer short[1] 1
!*/
kernel void clz_of_min(global short* out, global const short* in) {
  out[0] = clz(min(in[0], (short)0));
}
