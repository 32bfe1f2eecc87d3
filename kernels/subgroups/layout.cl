//@ describe describe_required
#define DESCRIBE                                      \
  uint id = get_global_linear_id();                   \
  out[id] = get_sub_group_id();                       \
  out[items + id] = get_sub_group_local_id();         \
  out[2 * items + id] = get_sub_group_size();         \
  out[3 * items + id] = get_max_sub_group_size();     \
  out[4 * items + id] = get_num_sub_groups();         \
  out[5 * items + id] = get_enqueued_num_sub_groups()
//@ end

kernel void describe(global uint* out, uint items) {
  DESCRIBE;
}

kernel __attribute__((intel_reqd_sub_group_size(REQUIRED)))
void describe_required(global uint* out, uint items) {
  DESCRIBE;
}
