/*!
[config]
summary: a pointer that is set in a branch keeps its value across barriers
subject: a pointer that is set in a branch, and used after a barrier
spec: OpenCL_C#synchronization-functions
advice: Give the pointer a dummy value where it is declared, though nothing reads that.
trigger: barrier-in-doubling-loop > barrier-in-branch-in-loop > barrier-in-switch > barrier-in-loop > \
         barrier-in-nested-branch > barrier-in-branch > barrier( work_group_barrier(
impact: rare

[test]
kernel_name: pointer_on_one_path
global_size: 32
local_size: 32
arg_out: 0 buffer int[32] from 315 step -10
arg_in:  1 int 32
!*/
kernel void pointer_on_one_path(global int* out, int count) {
  local int row[32];
  local int* mine;
  const int me = get_local_id(0);
  const bool in_range = get_global_id(0) < count;
  if (in_range) {
    mine = row + me;
    *mine = 10 * me;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (in_range) *mine += 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (in_range) out[me] = row[31 - me];
}
