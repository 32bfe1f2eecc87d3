// A plain kernel file. clprobe builds it and reports what each kernel needs, but launches nothing.
#include "reduce.h"

kernel void sum_groups(global const float* in, global float* sums) {
  local float tile[TILE];
  const size_t me = get_local_id(0);
  tile[me] = in[get_global_id(0)];
  for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < reach) tile[me] += tile[me + reach];
  }
  if (me == 0) sums[get_group_id(0)] = tile[0];
}

kernel void scale(global float* values, float factor) { values[get_global_id(0)] *= factor; }
