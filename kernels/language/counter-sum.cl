/*!
[config]
summary: a loop can add up its own counter, which optimisers turn into a formula
subject: a loop that adds up its own counter
spec: OpenCL_C#operators
advice: Make the counter volatile.
trigger: sum-of-counter

[test]
kernel_name: counter_sum
arg_out: 0 buffer uint[1] 4950
arg_in:  1 uint 100
!*/
kernel void counter_sum(global uint* out, uint n) {
  uint sum = 0;
  for (uint i = 0; i < n; i++) sum += i;
  *out = sum;
}
