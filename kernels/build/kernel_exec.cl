__kernel_exec(1, int4) void report(global int* out) {
  *out = 42;
}
