/*!
[config]
workaround_for: language.private.constant-initializer
advice: Declare the array in the constant address space.

[test]
kernel_name: from_constant
global_size: 4
arg_out: 0 buffer int[4] 3 7 13 19
!*/
constant int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

kernel void from_constant(global int* out) { out[get_global_id(0)] = primes[2 * get_global_id(0) + 1]; }
