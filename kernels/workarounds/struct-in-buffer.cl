/*!
[config]
workaround_for: args.struct*
advice: Pass the struct in a buffer.

[test]
kernel_name: from_buffer
global_size: 3
arg_in:  1 buffer uint[4] 10 20 30 0x07070707
arg_out: 0 buffer uint[3] 37 27 17
!*/
typedef struct {
  uint values[3];
  uchar last;
} Settings;

kernel void from_buffer(global uint* out, global const Settings* s) {
  out[get_global_id(0)] = s->values[2 - get_global_id(0)] + s->last;
}
