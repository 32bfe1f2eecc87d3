//@ count_in_pointer_sizes
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
//@ end
#define RELAXED memory_order_relaxed, memory_scope_work_group

kernel void take_ticket(global atomic_uint* counter, global uint* tickets) {
  tickets[get_global_id(0)] = atomic_fetch_add_explicit(counter, 1u, RELAXED);
}

kernel void count_up(global atomic_uint* counter, uint rounds) {
  for (uint i = 0; i < rounds; i++) {
    atomic_fetch_add_explicit(counter, 1u, memory_order_relaxed, memory_scope_device);
  }
}

kernel void count_from(global uint* tickets, uint first) {
  local atomic_uint counter;
  if (get_local_id(0) == 0) atomic_init(&counter, first);
  barrier(CLK_LOCAL_MEM_FENCE);
  tickets[get_global_id(0)] = atomic_fetch_add_explicit(&counter, 1u, RELAXED);
}

kernel void count_in_pointer_sizes(global uint* tickets, uint first) {
  local atomic_size_t size;
  local atomic_uintptr_t address;
  if (get_local_id(0) == 0) {
    atomic_init(&size, (size_t)first);
    atomic_init(&address, (uintptr_t)first);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  tickets[get_global_id(0)] = atomic_fetch_add_explicit(&size, (size_t)1, RELAXED);
  tickets[get_global_size(0) + get_global_id(0)] =
      atomic_fetch_add_explicit(&address, (ptrdiff_t)1, RELAXED);
}

// Of each round's contenders, one finds the flag clear.
kernel void contend_for_flag(global atomic_flag* in_global, global uint* was_set, int choice) {
  local atomic_flag in_local;
  size_t me = get_local_id(0);
  for (size_t turn = 0; turn < 2; turn++) {
    global uint* answer = was_set + turn * get_local_size(0) + me;
    //@ case global
    if (me == 0) atomic_flag_clear_explicit(in_global, RELAXED);
    //@ case local
    if (me == 0) atomic_flag_clear_explicit(&in_local, RELAXED);
    //@ end
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    //@ case global
    *answer = atomic_flag_test_and_set_explicit(in_global, RELAXED);
    //@ case local
    *answer = atomic_flag_test_and_set_explicit(&in_local, RELAXED);
    //@ end
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

// The expected value may lie in any address space.
kernel void try_to_swap(global atomic_uint* cells, global uint* expected, global uint* swapped,
                        int choice) {
  local uint in_local[64];
  size_t i = get_global_id(0);
  uint in_private = in_local[i] = expected[i];
#define SWAP(expectation) \
  atomic_compare_exchange_strong_explicit(cells + i, expectation, 0u, memory_order_relaxed, RELAXED)
  //@ case expected-private
  swapped[i] = SWAP(&in_private);
  expected[i] = in_private;
  //@ case expected-local
  swapped[i] = SWAP(in_local + i);
  expected[i] = in_local[i];
  //@ case expected-global
  swapped[i] = SWAP(expected + i);
  //@ end
}

// Whoever arrives last adds up what all have published, so nobody waits.
kernel void last_sums_up(global atomic_uint* arrivals, global const uint* terms,
                         global uint* published, global uint* sum, int choice) {
  size_t me = get_global_id(0);
  uint earlier = 0;
  published[me] = terms[me];
  //@ case work-group
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  earlier = atomic_fetch_add_explicit(arrivals, 1u, RELAXED);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_work_group);
  //@ case device
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  earlier = atomic_fetch_add_explicit(arrivals, 1u, memory_order_relaxed, memory_scope_device);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  //@ case seq-cst
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group);
  earlier = atomic_fetch_add_explicit(arrivals, 1u, RELAXED);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group);
  //@ case by-order
  earlier = atomic_fetch_add_explicit(arrivals, 1u, memory_order_acq_rel, memory_scope_device);
  //@ end
  if (earlier != get_global_size(0) - 1) return;
  uint total = 0;
  for (size_t i = 0; i < get_global_size(0); i++) total += published[i];
  *sum = total;
}
