/*!
[config]
summary: a zero from a private array is still false after a saturating conversion
spec: OpenCL_C#explicit-conversions
advice: Test the value before converting it.
trigger: convert_*_sat*
impact: rare
after: language.private.initializer

[test]
kernel_name: saturated_zero
arg_out: 0 buffer int[1] 0
!*/
kernel void saturated_zero(global int* out) {
  int values[2] = {0};
  values[1] = convert_ushort_sat((long)values[1]) != 0;
  *out = values[1];
}
