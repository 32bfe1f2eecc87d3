//@ cl_khr_global_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable

kernel void global_int32_base_atomics(global int* out, int x) {
  out[1] = x;
  out[0] = atom_add(out + 1, 3);
}

//@ cl_khr_global_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable

kernel void global_int32_extended_atomics(global int* out, int x) {
  out[1] = x;
  out[0] = atom_xor(out + 1, 3);
}

//@ cl_khr_local_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable

kernel void local_int32_base_atomics(global int* out, int x) {
  local int cell;
  cell = x;
  out[0] = atom_add(&cell, 3);
  out[1] = cell;
}

//@ cl_khr_local_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable

kernel void local_int32_extended_atomics(global int* out, int x) {
  local int cell;
  cell = x;
  out[0] = atom_xor(&cell, 3);
  out[1] = cell;
}

//@ cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void int64_base_atomics(global int* out, int x) {
  local long cell;
  cell = (long)x << 32;
  out[0] = atom_add(&cell, 3L << 32) >> 32;
  out[1] = cell >> 32;
}

//@ cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void int64_extended_atomics(global int* out, int x) {
  local long cell;
  cell = (long)x << 32;
  out[0] = atom_xor(&cell, 3L << 32) >> 32;
  out[1] = cell >> 32;
}
//@ end
