// What surrounds each algorithm. probes/algorithms/spelling.hpp explains the marks.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable //? double
void NAME_work(global VALUE* out, global const VALUE* in, int n, SPACE VALUE* tile) { //? helper tiled
void NAME_work(global VALUE* out, global const VALUE* in, int n) { //? helper !tiled
BODY //? helper
} //? helper
kernel void NAME(global VALUE* out, global const VALUE* in, int n) { //? !global !passed
kernel void NAME(global VALUE* out, global const VALUE* in, int n, local VALUE* tile) { //? passed
kernel void NAME(global VALUE* out, global const VALUE* in, int n, global VALUE* work) { //? global
  local VALUE tile[ROOM]; //? tiled !global !passed
  global VALUE* tile = work + get_group_id(0) * ROOM; //? global
  NAME_work(out, in, n, tile); //? helper tiled
  NAME_work(out, in, n); //? helper !tiled
BODY //? !helper
}
