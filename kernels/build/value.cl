kernel void report(global int* out) {
  *out = EXPRESSION;
}
