//@ double
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
//@ vload vstore
// The counter is volatile because unrolling all these loops would take the compiler seconds.
#define MOVE(to, from) for (volatile uint i = 0; i < count; ++i) to[i] = from[i];

// Loads and stores work one element past `p`, so that the address is aligned only as an element is.
//@ vload
#define LOAD(v, p)                             \
  if (width == 2) v.s01 = vload2(at, p + 1);   \
  if (width == 3) v.s012 = vload3(at, p + 1);  \
  if (width == 4) v.s0123 = vload4(at, p + 1); \
  if (width == 8) v.lo = vload8(at, p + 1);    \
  if (width == 16) v = vload16(at, p + 1);
//@ vstore
#define STORE(v, p)                            \
  if (width == 2) vstore2(v.s01, at, p + 1);   \
  if (width == 3) vstore3(v.s012, at, p + 1);  \
  if (width == 4) vstore4(v.s0123, at, p + 1); \
  if (width == 8) vstore8(v.lo, at, p + 1);    \
  if (width == 16) vstore16(v, at, p + 1);
//@ end
