// Reports what it finds, and changes it.
kernel void advance(global uint* seen, global uint* shared) {
  size_t i = get_global_id(0);
  seen[i] = shared[i];
  shared[i] = shared[i] * 3 + 1;
}

kernel void copy_constant(global uint* seen, constant uint* shared) {
  seen[get_global_id(0)] = shared[get_global_id(0)];
}

kernel void locate(global uintptr_t* address, global uchar* shared, uint mask) {
  address[0] = (uintptr_t)shared & mask;
  address[1] = (uintptr_t)shared;
}

//@ follow
typedef struct {
  global uint* target;
} Link;
//@ end

kernel void follow(global uint* seen, global const Link* links) {
  size_t i = get_global_id(0);
  seen[i] = *links[i].target;
  *links[i].target = seen[i] * 3 + 1;
}

kernel void count(global uint* seen, global atomic_uint* counter) {
  seen[get_global_id(0)] =
      atomic_fetch_add_explicit(counter, 1u, memory_order_relaxed, memory_scope_device);
}
