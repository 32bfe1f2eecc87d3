int helper(int x) {
  return x * BINS;
}

kernel void first(global int* out) {
  *out = helper(1);
}

kernel void second(global int* out) {
  *out = helper(2);
}
