/*!
[config]
summary: each work-item doubles its vector as often as its own data says
spec: OpenCL_C#operators
advice: Make the vector volatile.
trigger: vector-changed-in-loop
impact: rare

[test]
kernel_name: uneven_doubling
global_size: 2
local_size: 2
arg_out: 0 buffer uint3[2] 0 0 0 0 1073741824 2147483648
arg_in:  1 buffer uint3[2] 1 2 3 4 5 6
!*/
kernel void uneven_doubling(global uint3* out, global const uint3* in) {
  uint3 value = in[get_local_id(0)];
  uint turns = 0;
  do {
    for (uint i = 0; i < 2; i++) value += value;
  } while (++turns < value.x);
  out[get_local_id(0)] = value;
}
