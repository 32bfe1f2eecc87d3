/*!
[config]
summary: a helper can write through its pointers in a switch whose untaken default has a barrier
spec: OpenCL_C#synchronization-functions
advice: Move the barrier out of the switch, though it is valid there.
trigger: barrier-in-switch
impact: rare

[test]
kernel_name: untaken_default
global_size: 256
local_size: 4
arg_out: 0 buffer int[256] repeat 0
arg_in:  1 buffer int[256] repeat 6
arg_in:  2 uint 0
!*/
void load_or_skip(uint id, uint mode, int* loaded, int* skipped, global int* in) {
  switch (mode) {
    case 0:
      *skipped ^= 1;
      break;
    default:
      barrier(CLK_GLOBAL_MEM_FENCE);
      *loaded = in[id] ^ 1;
  }
}

kernel void untaken_default(global int* out, global int* in, uint mode) {
  int loaded = 0, skipped = 0;
  uint id = get_global_id(0);
  load_or_skip(id, mode, &loaded, &skipped, in);
  out[id] = loaded;
}
