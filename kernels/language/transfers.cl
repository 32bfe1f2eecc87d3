//@ vload.double vstore.double
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
//@ end

// Both work one element past `p`, so that the address is aligned only as an element is.
#define LOAD(v, p)                             \
  if (width == 2) v.s01 = vload2(at, p + 1);   \
  if (width == 3) v.s012 = vload3(at, p + 1);  \
  if (width == 4) v.s0123 = vload4(at, p + 1); \
  if (width == 8) v.lo = vload8(at, p + 1);    \
  if (width == 16) v = vload16(at, p + 1);

#define STORE(v, p)                            \
  if (width == 2) vstore2(v.s01, at, p + 1);   \
  if (width == 3) vstore3(v.s012, at, p + 1);  \
  if (width == 4) vstore4(v.s0123, at, p + 1); \
  if (width == 8) vstore8(v.lo, at, p + 1);    \
  if (width == 16) vstore16(v, at, p + 1);

// The counter is volatile because unrolling all these loops would take the compiler seconds.
#define COPY(to, from) for (volatile uint i = 0; i < count; ++i) (to)[i] = (from)[i];

#define LOADS(T)                                                                \
  {                                                                             \
    T own[36];                                                                  \
    T##16 v = (T##16)(0);                                                       \
    if (space == 0) { LOAD(v, (global T*)in) }                                  \
    if (space == 1) { COPY((local T*)tile, (global T*)in) LOAD(v, (local T*)tile) } \
    if (space == 2) { COPY(own, (global T*)in) LOAD(v, own) }                   \
    if (space == 3) { LOAD(v, (constant T*)fixed) }                             \
    *(global T##16*)out = v;                                                    \
  }

#define STORES(T)                                                               \
  {                                                                             \
    T own[36];                                                                  \
    T##16 v = *(global T##16*)in;                                               \
    global T* to = (global T*)out;                                              \
    local T* shared = (local T*)tile;                                           \
    if (space == 0) { STORE(v, to) }                                            \
    if (space == 1) { COPY(shared, to) STORE(v, shared) COPY(to, shared) }      \
    if (space == 2) { COPY(own, to) STORE(v, own) COPY(to, own) }               \
  }

kernel void transfer(global uint4* in, constant uint4* fixed, local uint4* tile, global uint4* out,
                     uint count, uint at, uint space, uint width, int choice) {
  //@ vload.uchar
  if (choice == 0) LOADS(uchar)
  //@ vstore.uchar
  if (choice == 1) STORES(uchar)
  //@ vload.short
  if (choice == 2) LOADS(short)
  //@ vstore.short
  if (choice == 3) STORES(short)
  //@ vload.int
  if (choice == 4) LOADS(int)
  //@ vstore.int
  if (choice == 5) STORES(int)
  //@ vload.float
  if (choice == 6) LOADS(float)
  //@ vstore.float
  if (choice == 7) STORES(float)
  //@ vload.long
  if (choice == 8) LOADS(long)
  //@ vstore.long
  if (choice == 9) STORES(long)
  //@ vload.double
  if (choice == 10) LOADS(double)
  //@ vstore.double
  if (choice == 11) STORES(double)
  //@ vload.char
  if (choice == 12) LOADS(char)
  //@ vstore.char
  if (choice == 13) STORES(char)
  //@ vload.ushort
  if (choice == 14) LOADS(ushort)
  //@ vstore.ushort
  if (choice == 15) STORES(ushort)
  //@ vload.uint
  if (choice == 16) LOADS(uint)
  //@ vstore.uint
  if (choice == 17) STORES(uint)
  //@ vload.ulong
  if (choice == 18) LOADS(ulong)
  //@ vstore.ulong
  if (choice == 19) STORES(ulong)
  //@ end
}
