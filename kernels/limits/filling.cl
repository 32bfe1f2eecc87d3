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
