#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable

kernel void increment(global CELL* counter) {
  atom_inc(counter);
}
