#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64) || defined(__opencl_c_int64)
#define HAS_LONG
#endif

// Each work-item applies the chosen operation to its own elements of a, b and c.
kernel void apply(int choice, uint count, global void* out, global const void* a,
                  global const void* b, global const void* c) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
OPERATIONS
}
