/*!
[config]
summary: abs_diff of constants that are more than INT_MAX apart is right
spec: OpenCL_C#integer-functions
advice: Write the value of such a constant expression as a literal.
trigger: abs_diff(
impact: rare
after: integer.abs_diff

[test]
kernel_name: constant_distance
arg_out: 0 buffer uint4[1] repeat 2147483649
arg_out: 1 buffer uint[1] 2147483649
!*/
kernel void constant_distance(global uint4* wide, global uint* narrow) {
  *wide = abs_diff((int4)(INT_MIN), (int4)(1));
  *narrow = abs_diff(1, INT_MIN);
}
