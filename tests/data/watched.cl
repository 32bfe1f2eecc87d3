// The kernels of tests/end_to_end/watched_program.c.
#define ID get_global_id(0)
#define ME get_local_id(0)
#define INTS global int* out, global const int* in
#define REALS global real* out, global const real* in
typedef float real;
typedef struct { int a, b, c; } Three;

kernel void twice(INTS) { out[ID] = 2 * in[ID]; }
kernel void next(INTS) { out[ID] = in[ID] + SHIFT; }
kernel void add(INTS, int n) { out[ID] += in[ID] + n; }

kernel void tree_sum(INTS) {
  local int tile[8];
  tile[ME] = in[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t stride = 1; stride < get_local_size(0); stride *= 2) {
    if (ME % (2 * stride) == 0) tile[ME] += tile[ME + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (ME == 0) out[get_group_id(0)] = tile[0];
}

// Right drivers may differ on all of these.
kernel void to_real(global real* out, global const int* in) { out[ID] = in[ID] / 7.3f + 0.1f; }
kernel void curve(REALS) { out[ID] = exp(in[ID]) + pow(in[ID], 1.7f); }
kernel void residue(REALS) {
  volatile real square = in[ID] * in[ID];
  out[ID] = in[ID] * in[ID] - square;
}
kernel void noise(REALS) {
  real x = sin(ID * 12.9898f) * 4375854.53f;
  out[ID] = in[ID] + x - floor(x);
}
kernel void compact(INTS) {
  if (ID > 0 && in[ID] % 3 == 0) out[1 + atomic_inc(out)] = ID;
}

kernel void spike(global real* out, global const int* in) { out[ID] = ID ? in[ID] * 0.25f : 1e9f; }

// These are the program's own mistakes.
kernel void racy(INTS) {
  local int tile[8];
  tile[ME] = in[ID];
  out[ID] = tile[7 - ME];
}
kernel void overread(INTS) { out[ID] = in[ID + 1]; }
kernel void stray(INTS) { out[(size_t)in[ID] << 40] = 1; }
kernel void endless(INTS) { while (((global volatile int*)in)[0] == 0) out[ID]++; }

kernel void listen(global volatile int* out, global const int* in) {
  out[0] = 1;
  for (int i = 0; i < 1000000000 && out[1] == 0; i++) {}
  out[2] = out[1] + 1;
}

kernel void hidden(INTS) { out[ID] += in[ID]; }
kernel void aliased(global int* out, global int* in) {
  out[ID] += 1;
  out[ID] += in[ID];
}
kernel void shared(INTS) { out[ID] = in[ID]; }
kernel void Threaded(INTS) { out[1] = in[2]; }
kernel void mixed(INTS, Three three, local int* tile) {
  tile[ME] = in[ID] + three.c;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = tile[ME];
}
kernel void sampled(write_only image2d_t out, read_only image3d_t in, sampler_t sampler) {
  int i = ID;
  write_imagef(out, (int2)(i % 8, i / 8), 1 - read_imagef(in, sampler, (int4)(i % 4, 0, 0, 0)));
}
