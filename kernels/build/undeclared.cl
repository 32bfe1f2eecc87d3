kernel void report(global int* out) {
  *out = never_declared;
}
