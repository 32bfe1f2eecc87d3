// Each work-item is handed its number by the one at the other end of its group.
kernel void mirror(global uint* out, local uint* tile, uint size) {
  uint me = get_local_id(0), other = size - 1 - me;
  tile[other] = get_global_id(0) - me + other;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[me];
}

// Its twin, in which no work-item waits for another.
kernel void keep_own(global uint* out, local uint* tile, uint size) {
  uint me = get_local_id(0);
  tile[size - 1 - me] = get_global_id(0);
  out[get_global_id(0)] = tile[size - 1 - me];
}

// The mirror for a range of two groups of x by y by z in each dimension.
kernel void mirror_tile(global uint* out, local uint* tile, uint x, uint y, uint z) {
  uint me = (get_local_id(2) * y + get_local_id(1)) * x + get_local_id(0);
  uint first = ((get_group_id(2) * 2 + get_group_id(1)) * 2 + get_group_id(0)) * x * y * z;
  uint other = x * y * z - 1 - me;
  tile[other] = first + other;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[first + me] = tile[me];
}

kernel __attribute__((reqd_work_group_size(REQUIRED, 1, 1)))
void mirror_required(global uint* out, local uint* tile, uint size) {
  uint me = get_local_id(0), other = size - 1 - me;
  tile[other] = get_global_id(0) - me + other;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[me];
}

// Both matrices are square, and so are the groups.
kernel void transpose(global uint* out, global const uint* in, local uint* tile, uint side) {
  uint x = get_local_id(0), y = get_local_id(1), t = get_local_size(0);
  tile[y * t + x] = in[get_global_id(1) * side + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * t + y) * side + get_group_id(1) * t + x] = tile[x * t + y];
}

kernel void square(global uint* out, global const uint* in, local uint* tile, uint side) {
  uint x = get_local_id(0), y = get_local_id(1), t = get_local_size(0);
  local uint* right = tile + t * t;
  uint sum = 0;
  for (uint start = 0; start < side; start += t) {
    tile[y * t + x] = in[get_global_id(1) * side + start + x];
    right[y * t + x] = in[(start + y) * side + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < t; k++) sum += tile[y * t + k] * right[k * t + x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(1) * side + get_global_id(0)] = sum;
}
