kernel void scale(global const uint* in, global uint* out, uint factor) {
  size_t i = get_global_id(0);
  out[i] = in[i] * factor + 7;
}
