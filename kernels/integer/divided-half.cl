/*!
[config]
summary: half of a vector may be a quotient or a remainder by a negative constant
spec: OpenCL_C#operators-arithmetic
advice: Pass the divisor through a volatile variable.
trigger: int4
impact: rare

[test]
name: remainder
kernel_name: remainder_as_half
arg_out: 0 buffer int4[1] 0 0 1 1

[test]
name: quotient
kernel_name: quotient_as_half
arg_out: 0 buffer int4[1] 1 1 -2 0
arg_in:  1 buffer ulong4[1] 5 0 0 900000000
!*/
kernel void remainder_as_half(global int4* out) {
  *out = (int4)((int2)(0), 1 | (convert_int2((uint2)(get_global_id(0))) % (int2)(INT_MIN)));
}

kernel void quotient_as_half(global int4* out, global ulong4* in) {
  uint id = get_global_id(0);
  int4 lanes = id;
  if (id != 1) lanes = (int4)((int2)(1), convert_int2(in->s30) / (int2)(-426868183));
  out[id] = lanes;
}
