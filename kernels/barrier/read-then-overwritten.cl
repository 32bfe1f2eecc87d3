/*!
[config]
summary: a value that is read from local memory is kept when that memory changes before a barrier
subject: a value from local memory that is overwritten, and used after a barrier
spec: OpenCL_C#synchronization-functions
advice: Make the variable that holds the value volatile.
trigger: barrier-in-doubling-loop > barrier-in-branch-in-loop > barrier-in-switch > barrier-in-loop > \
         barrier-in-nested-branch > barrier-in-branch > barrier( work_group_barrier(

[test]
kernel_name: read_then_overwritten
global_size: 8
local_size: 8
arg_out: 0 buffer uint[8] from 8 step -1
!*/
kernel void read_then_overwritten(global uint* out) {
  local uint tile[8];
  const uint me = get_local_id(0);
  tile[me] = me + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint kept = tile[7 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = kept;
}
