#warning mind_the_gap

kernel void report(global int* out) {
  *out = 42;
}
