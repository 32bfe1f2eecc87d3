// No launch is large enough for these to store, so they do no harm whatever a driver lets through.
kernel void idle(global uint* out, uint value, local uint* tile) {
  if (get_global_id(0) == 1000000000) *out = value;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void alone(global uint* out) {
  if (get_global_id(0) == 1000000000) *out = 1;
}
