//@ take_double
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
//@ take_half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
//@ end

kernel void add(global uint* out, uint slot, uint first, uint second) {
  out[slot] = first + second;
}

kernel void skip_some(global uint* unused_buffer, uint first, float4 unused_vector,
                      global uint* out, local uint* unused_local, uint second,
                      constant uint* unused_constant) {
  out[0] = first;
  out[1] = second;
}

kernel void take_nothing(void) {
}
