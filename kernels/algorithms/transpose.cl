INDEX x = get_local_id(0), y = get_local_id(1), width = get_num_groups(0) * BOUND;
INDEX left = get_group_id(0) * BOUND, top = get_group_id(1) * BOUND;
tile[y * (BOUND + 1) + x] = in[(top + y) * width + left + x];
BARRIER;
out[(left + y) * width + top + x] = tile[x * (BOUND + 1) + y];
