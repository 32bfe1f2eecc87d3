/*!
[config]
summary: a branch that only some work-items take may hold a return that none of them reaches
subject: a return between barriers that no work-item reaches
spec: OpenCL_C#synchronization-functions
advice: Replace the return with a condition around the work, though it is valid as it is.
trigger: barrier-in-doubling-loop > barrier-in-branch-in-loop > barrier-in-switch > barrier-in-loop > \
         barrier-in-nested-branch > barrier-in-branch > barrier( work_group_barrier(
impact: rare

[test]
kernel_name: untaken_return
global_size: 8
local_size: 8
arg_in:  0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 11 11 11 10 10 10 10 10
arg_in:  1 uint 3
arg_in:  2 uint 3
!*/
kernel void untaken_return(global int* marks, uint busy, uint bound) {
  size_t me = get_local_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (me < busy) {
    if (me >= bound) return;
    marks[me] += 1;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  marks[me] += 10;
}
