// A float cannot tell the two apart.
kernel void double_literals(global int* out) {
  *out = (int)(16777217.0 - 16777216.0);
}
