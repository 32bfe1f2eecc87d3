kernel void in_declared(global uint* out, uint size, uint words) {
  local uint tile[WORDS];
  fill(tile, words, size, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = count_wrong(tile, words, size, 1);
}
