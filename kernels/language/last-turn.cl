/*!
[config]
summary: after nested loops, a variable holds what the outer loop's last turn stored
spec: OpenCL_C#operators
advice: Make the variable volatile.
trigger: nested-loop
impact: rare

[test]
kernel_name: last_turn
arg_out: 0 buffer uint[1] 2
arg_in:  1 uint 4
!*/
kernel void last_turn(global uint* out, uint n) {
  uint value = 0;
  for (uint i = 0; i < n; i++) {
    for (uint step = get_local_size(0); step > 0; step /= 2) value = (value & INT_MAX) | 1;
    value = i ^ 1;
  }
  *out = value;
}
