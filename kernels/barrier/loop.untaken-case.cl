/*!
[config]
summary: a loop turns as often as it should if a case that nobody takes has a barrier
spec: OpenCL_C#synchronization-functions
advice: Move the barrier out of the switch, though it is valid there.
trigger: barrier-in-branch-in-loop
impact: rare

[test]
kernel_name: untaken_case
dimensions: 3
global_size: 1 1 3
local_size: 1 1 3
arg_out: 0 buffer uint[3] 2 2 2
arg_in:  1 uint 1
!*/
kernel void untaken_case(global uint* out, uint n) {
  uint turns = 0;
  for (uint i = get_local_size(2); i > 0; i /= 2) {
    switch (n) {
      case 0:
      case 1:
        turns++;
        break;
      default:
        barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_local_id(2)] = turns;
}
