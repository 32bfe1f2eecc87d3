/*!
[config]
summary: a loop in steps of the global size covers every element
spec: OpenCL_C#work-item-functions
advice: Launch one work-item for each element.
trigger: get_global_size(
[test]
kernel_name: grid_stride
global_size: 96
arg_out: 0 buffer uint[293] from 0 step 1
arg_in: 1 uint 293
!*/
kernel void grid_stride(global uint* out, uint count) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) out[i] = i;
}
