// The options define both names, or the build fails.
#if BLOCK_SIZE * BINS != 128
#error "BLOCK_SIZE times BINS should be 128"
#endif

int helper(int x) {
  return x * BINS;
}

kernel void report(global int* out) {
  *out = helper(1);
}

kernel void twice(global int* out) {
  *out = helper(2);
}
