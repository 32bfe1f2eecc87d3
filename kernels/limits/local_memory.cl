//@ in_argument in_pieces in_declared
void fill(local uint* tile, uint words, uint size, uint first) {
  for (uint i = get_local_id(0); i < words; i += size) tile[i] = first + get_group_id(0) + i;
}

// From the far end, so that each work-item reads what others have written.
uint count_wrong(local uint* tile, uint words, uint size, uint first) {
  uint wrong = 0;
  for (uint i = get_local_id(0); i < words; i += size) {
    wrong += tile[words - 1 - i] != first + (uint)get_group_id(0) + words - 1 - i;
  }
  return wrong;
}
//@ end

kernel void in_argument(global uint* out, uint size, uint words, local uint* tile) {
  fill(tile, words, size, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = count_wrong(tile, words, size, 1);
}

kernel void in_pieces(global uint* out, uint size, uint words, local uint* a, local uint* b) {
  local uint own[100];
  fill(a, words, size, 1 << 28);
  fill(own, 100, size, 2 << 28);
  fill(b, words, size, 3 << 28);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = count_wrong(a, words, size, 1 << 28) +
                          count_wrong(own, 100, size, 2 << 28) +
                          count_wrong(b, words, size, 3 << 28);
}

kernel void in_declared(global uint* out, uint size, uint words) {
  local uint tile[WORDS];
  fill(tile, words, size, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = count_wrong(tile, words, size, 1);
}
