/*!
[config]
workaround_for: language.long-loop.*
advice: Split the work, so that no work-item loops more than 60,000 times in all.

[test]
kernel_name: halves
global_size: 2
arg_in:  1 uint 60000
arg_in:  2 buffer uint[2] 1 1
arg_out: 0 buffer uint[2] 60000 60000
!*/
kernel void halves(global uint* out, uint turns, volatile global const uint* ones) {
  uint count = 0;
  for (uint i = 0; i < turns; i++) count += ones[i % 2];
  out[get_global_id(0)] = count;
}
