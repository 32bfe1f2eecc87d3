/*!
[config]
summary: a copy of a loop's counter keeps its value if a case that nobody takes has a barrier
spec: OpenCL_C#synchronization-functions
advice: Move the barrier out of the switch, though it is valid there.
trigger: barrier-in-branch-in-loop
impact: rare

[test]
kernel_name: last_counter
dimensions: 3
global_size: 1 1 3
local_size: 1 1 3
arg_out: 0 buffer uint[3] 1 1 1
arg_in:  1 uint 0
!*/
kernel void last_counter(global uint* out, uint n) {
  uint last = 0;
  for (uint i = 2; i > 0; i /= 2) {
    last = i;
    switch (n % 4) {
      case 2:
        barrier(CLK_LOCAL_MEM_FENCE);
        last += 1;
    }
  }
  out[get_local_id(2)] = last;
}
