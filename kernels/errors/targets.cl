// Whatever mistake a driver lets through, these do no harm.
kernel void idle(global uint* out, uint unused, local uint* tile) {
  if (get_global_id(0) == 0) *out = 1;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void alone(global uint* out) {
  if (get_global_id(0) == 0) *out = 1;
}
