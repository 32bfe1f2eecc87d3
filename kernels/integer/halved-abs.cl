/*!
[config]
summary: abs of INT_MIN is negative again once it is converted to int
spec: OpenCL_C#integer-functions
advice: Write abs out, and negate the value as an unsigned number.
trigger: abs(
impact: rare
after: integer.abs

[test]
kernel_name: halved_abs
arg_out: 0 buffer int4[1] 4 -1073741824 2 0
arg_in:  1 buffer int4[1] -8 -2147483648 3 0
!*/
kernel void halved_abs(global int4* out, global const int4* in) {
  *out = rhadd((int4)(0), as_int4(abs(*in)));
}
