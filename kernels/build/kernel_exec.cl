//@ by_macro
__kernel_exec(1, int4) void by_macro(global int* out) {
  *out = 42;
}
//@ end
