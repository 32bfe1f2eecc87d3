/*!
[config]
summary: a branch for one work-item runs in a case that falls through to a barrier
spec: OpenCL_C#synchronization-functions
advice: Move the barrier out of the switch, though it is valid there.
trigger: barrier-in-switch
impact: rare

[test]
kernel_name: falls_through
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 0 0
arg_out: 1 buffer int[2] 0 1
arg_in:  2 uint 1
!*/
kernel void falls_through(global int* firsts, global int* seconds, uint n) {
  uint id = get_global_id(0);
  int first = 0, second = 1;
  switch (n % 4) {
    case 0:
      break;
    case 1:
      if (get_local_id(0) == 0) {
        if (get_group_id(0) == 0) second = 0;
        else first = (short)id;
      }
    default:
      barrier(CLK_LOCAL_MEM_FENCE);
  }
  firsts[id] = first;
  seconds[id] = second;
}
