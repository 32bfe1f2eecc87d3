kernel void parent(global int* out, int x) {
  out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4),
                          ^{ out[1 + get_global_id(0)] = x + get_global_id(0); });
}
