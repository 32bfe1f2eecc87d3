INDEX x = get_local_id(0), y = get_local_id(1), width = get_num_groups(0) * BOUND;
INDEX column = get_global_id(0), row = get_global_id(1);
SPACE VALUE* right = tile + BOUND * BOUND;
VALUE sum = 0;
for (INDEX start = 0; start < width; start += BOUND) {
  BARRIER; //? before
  tile[y * BOUND + x] = in[row * width + start + x];
  right[y * BOUND + x] = in[(start + y) * width + column];
  BARRIER;
  for (INDEX k = 0; k < BOUND; k++) sum += tile[y * BOUND + k] * right[k * BOUND + x];
  BARRIER; //? !before
}
out[row * width + column] = sum;
