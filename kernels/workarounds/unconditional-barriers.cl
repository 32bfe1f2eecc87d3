/*!
[config]
workaround_for: barrier.control-flow.*
advice: Move the barrier out of the branch, though it is valid there.

[test]
name: with barriers
kernel_name: always_waits
global_size: 8
local_size: 4
arg_in:  1 uint 3
arg_out: 0 buffer uint[8] 3 2 1 0 7 6 5 4

[test]
name: other branch
kernel_name: always_waits
global_size: 8
local_size: 4
arg_in:  1 uint 2
arg_out: 0 buffer uint[8] 0 2 4 6 4 6 8 10
!*/
kernel void always_waits(global uint* out, uint n) {
  local uint tile[4];
  uint me = get_local_id(0), v = get_global_id(0);
  if (n == 3) tile[me] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (n == 2) {
    v += me;
  } else if (n == 3) {
    v = tile[3 - me];
  }
  out[get_global_id(0)] = v;
}
