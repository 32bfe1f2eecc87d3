/*!
[config]
summary: work-items go on after a loop with two calls of mem_fence that only some of them enter
subject: mem_fence in a loop that only some work-items enter
spec: OpenCL_C#legacy-mem-fence-functions
advice: Drop the fences from the loop, if no work-item relies on the order of another's stores.
trigger: mem_fence(

[test]
kernel_name: fences_in_uneven_loop
global_size: 16
local_size: 16
arg_in:  0 buffer uint[16] from 0 step 1
arg_out: 0 buffer uint[16] from 10 step 1
arg_out: 1 buffer uint[6] 0 1 2 0 1 2
arg_in:  2 uint 3
!*/
kernel void fences_in_uneven_loop(global uint* out, global uint* marks, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    marks[i] = i;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    marks[n + i] = i;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  }
  out[get_global_id(0)] += 10;
}
