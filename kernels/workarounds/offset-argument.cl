/*!
[config]
workaround_for: workitem.large-offset.*

[test]
kernel_name: own_offset
global_size: 2
arg_in:  1 ulong 4294967295
arg_out: 0 buffer uint[2] 268435455 268435456
!*/
kernel void own_offset(global uint* out, ulong offset) {
  out[get_global_id(0)] = (offset + get_global_id(0)) / 16;
}
