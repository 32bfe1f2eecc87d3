kernel void report(global int* out) {
  *out = 42;
}
