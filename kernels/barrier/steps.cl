// In a step, each work-item mixes its value with that of the one at the other end of its group.
#define PARAMETERS global uint* out, global const uint* in, local uint* tile, uint n
#define BEGIN uint me = get_local_id(0), size = get_local_size(0), v = in[get_global_id(0)]
#define END out[get_global_id(0)] = v
#define STEP(k)                             \
  {                                         \
    tile[me] = v;                           \
    barrier(CLK_LOCAL_MEM_FENCE);           \
    v = 5 * v + tile[size - 1 - me] + (k);  \
    barrier(CLK_LOCAL_MEM_FENCE);           \
  }
