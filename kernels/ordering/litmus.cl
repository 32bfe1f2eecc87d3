// Each instance of a test has the cells x and y, and two work-items, its sides 0 and 1. Neither
// waits for the other. Each sets its r, and the two add up to 2 only in the outcome that is sought.
kernel void litmus(global CELL* xs, global CELL* ys, global uint* seen, uint count, int is_apart,
                   int choice) {
  size_t half_group = get_local_size(0) / 2, me = get_local_id(0), group = get_group_id(0);
  uint side = is_apart ? group % 2 : me / half_group;
  uint first = is_apart ? group / 2 * get_local_size(0) + me : group * half_group + me % half_group;
  for (uint i = first; i < count; i += get_global_size(0) / 2) {
    global CELL *x = xs + i, *y = ys + i;
    uint r = 0;
TESTS
    seen[2 * i + side] = r;
  }
}

// Counts the instances with that outcome and all instances, and clears their cells.
kernel void tally(global uint* xs, global uint* ys, global const uint* seen, uint count,
                  global uint* counts) {
  uint odd = 0, all = 0;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
    odd += seen[2 * i] + seen[2 * i + 1] >= 2;
    all++;
    xs[i] = ys[i] = 0;
  }
  atomic_add(&counts[0], odd);
  atomic_add(&counts[1], all);
}
