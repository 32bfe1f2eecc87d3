int defined_nowhere(int x);

kernel void report(global int* out) {
  *out = defined_nowhere(*out);
}
