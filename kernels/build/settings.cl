// The options define both names, or the build fails.
#if BLOCK_SIZE != 16 || BINS != 8
#error "BLOCK_SIZE should be 16, and BINS should be 8"
#endif

kernel void report(global int* out) {
  *out = BLOCK_SIZE * BINS;
}
