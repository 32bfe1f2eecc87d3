// Compiled twice, with different values of NAME and VALUE.
static constant int table[] = {VALUE, VALUE + 1};

static int look_up(size_t i) {
  return table[i];
}

kernel void NAME(global int* out) {
  *out = look_up(get_global_id(0));
}
