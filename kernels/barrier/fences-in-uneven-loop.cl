/*!
[config]
summary: work-items go on after a loop with two calls of mem_fence that only some of them enter
subject: mem_fence in a loop that only some work-items enter
spec: OpenCL_C#legacy-mem-fence-functions
advice: Drop the fences from the loop, if no work-item relies on the order of another's stores.
trigger: mem_fence(

[test]
kernel_name: fences_in_uneven_loop
global_size: 64
local_size: 64
arg_in:  0 buffer uint[64] from 0 step 1
arg_out: 0 buffer uint[64] from 10 step 1
arg_in:  1 buffer uint[2] 0 0
arg_out: 1 buffer uint[2] 3 3
arg_in:  2 uint 3
!*/
kernel void fences_in_uneven_loop(global uint* out, global uint* counts, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_inc(&counts[0]);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(&counts[1]);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  }
  out[get_global_id(0)] += 10;
}
