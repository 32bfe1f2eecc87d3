kernel void from_constant(global uint* out, constant uint* table, uint last, uint stride) {
  out[get_global_id(0)] = table[last - get_global_id(0) * stride];
}

kernel void in_private(global uint* out, uint stride) {
  uint kept[1024];
  uint id = get_global_id(0);
  for (uint i = 0; i < 1024; i += stride) kept[i] = id + i;
  out[id] = kept[id * stride % 1024] - id * stride % 1024;
}

kernel void in_private_across(global uint* out, uint stride) {
  uint kept[1024];
  uint id = get_global_id(0);
  for (uint i = 0; i < 1024; i += stride) kept[i] = id + i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[id] = kept[id * stride % 1024] - id * stride % 1024;
}

kernel void mark(global uint* large, uint stride, uint first) {
  large[first + get_global_id(0) * (size_t)stride * 256] = get_global_id(0);
}

kernel void count_groups(global uint* out) {
  size_t place = get_global_id(0) + get_global_id(1) + get_global_id(2);
  out[place] = get_group_id(0) + get_group_id(1) + get_group_id(2);
}
