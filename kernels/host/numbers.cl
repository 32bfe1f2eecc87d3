// The first sum is made by the compiler, and the second by the device.
kernel void add_a_little(global float* out, float one, float little) {
  out[2 * get_global_id(0)] = 1.0f + 0x1p-30f;
  out[2 * get_global_id(0) + 1] = one + little;
}

kernel void print_a_fraction(float quarter) { printf("[%.2f]\n", 1.5f + quarter); }
