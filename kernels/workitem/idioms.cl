kernel void count_visits(global uint* visits) {
  visits[get_global_id(0)] += 1;
}

kernel void guarded(global uint* out, int count) {
  int i = get_global_id(0);
  if (i >= count) return;
  out[i] = i;
}

kernel void high_ids(global uint* out) {
  size_t i = get_global_id(0) - get_global_offset(0);
  if (i < get_global_size(0)) out[i] = (ulong)get_global_id(0) >> 4;
}

//@ from_function
__attribute__((noinline)) size_t rebuilt_id(uint d) {
  return get_group_id(d) * get_local_size(d) + get_local_id(d);
}
//@ end

kernel void from_function(global uint* out) {
  out[get_global_id(0)] = rebuilt_id(0);
}

kernel void callee(global uint* out) {
  out[get_global_id(0)] = get_group_id(0) * get_local_size(0) + get_local_id(0);
}

kernel void caller(global uint* out) {
  callee(out);
}

kernel void flatten(global uint* out, uint items) {
  size_t index = 0;
  for (uint d = get_work_dim(); d-- > 0;) index = index * get_global_size(d) + get_global_id(d);
  if (index < items) out[index] = index;
}

kernel void flatten_by_group(global uint* out, uint items) {
  size_t index = 0;
  size_t stride = 1;
  for (uint d = 0; d < 3; d++) {
    index += stride * (get_group_id(d) * get_local_size(d) + get_local_id(d));
    stride *= get_global_size(d);
  }
  if (index < items) out[index] = index;
}
