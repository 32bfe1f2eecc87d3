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
