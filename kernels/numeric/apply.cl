//@ apply_SUITE
void compute_SUITE(int choice, size_t i,
    global void* out, global const void* a, global const void* b, global const void* c) {
OPERATIONS
//@ apply_SUITE
}

// Each work-item applies the chosen operation to its own elements of a, b and c.
kernel void apply_SUITE(int choice, uint count,
    global void* out, global const void* a, global const void* b, global const void* c) {
  const size_t i = get_global_id(0);
  if (i < count) compute_SUITE(choice, i, out, a, b, c);
}
//@ end
