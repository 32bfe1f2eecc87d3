int twice(int x);

kernel void report(global int* out) {
  *out = twice(21);
}
