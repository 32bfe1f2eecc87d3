/*!
[config]
name: y = a * x + y
kernel_name: saxpy

[test]
name: small integers
global_size: 4 0 0
arg_in:  0 float 2
arg_in:  1 buffer float[4]  1  2  3  4
arg_in:  2 buffer float[4] 10 20 30 40
arg_out: 2 buffer float[4] 12 24 36 48

[test]
name: rounding
global_size: 4096 0 0
arg_in:  0 float 0.1
arg_in:  1 buffer float[4096] repeat 1 3
arg_in:  2 buffer float[4096] repeat 1
arg_out: 2 buffer float[4096] repeat 1.1 1.3 tolerance 1 ulp

[test]
name: a zero factor ignores x
global_size: 64 0 0
arg_in:  0 float 0
arg_in:  1 buffer float[64] random
arg_in:  2 buffer float[64] repeat 5
arg_out: 2 buffer float[64] repeat 5
!*/

kernel void saxpy(float a, global const float* x, global float* y) {
  const size_t i = get_global_id(0);
  y[i] += a * x[i];
}
