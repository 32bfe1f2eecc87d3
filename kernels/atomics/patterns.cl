kernel void take_ticket(volatile global uint* counter, global uint* tickets) {
  tickets[get_global_id(0)] = atomic_inc(counter);
}

kernel void count_up(volatile global uint* counter, uint rounds) {
  for (uint i = 0; i < rounds; i++) atomic_inc(counter);
}

// Each work-item swaps its own value for the one at the end.
kernel void swap_with_last(global uint* values) {
  size_t i = get_global_id(0);
  values[i] = atomic_xchg(values + get_global_size(0), values[i]);
}

// Compilers merge such calls into one per SIMD group, and must then work out each lane's share.
kernel void reserve(volatile global uint* used, global const uint* wanted, global uint* owners,
                    uint capacity) {
  uint me = get_global_id(0);
  if (wanted[me] == 0) return;
  uint first = atomic_add(used, wanted[me]);
  for (uint i = 0; i < wanted[me]; i++) {
    if (first + i < capacity) owners[first + i] = me;
  }
}

kernel void histogram(global const uint* samples, global uint* totals, uint count) {
  local uint bins[16];
  uint me = get_local_id(0), size = get_local_size(0);
  for (uint i = me; i < 16; i += size) bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < count; i += size) atomic_inc(&bins[samples[i] >> 28]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = me; i < 16; i += size) totals[i] = bins[i];
}

// Whoever arrives last adds up what all have published, so nobody waits.
kernel void last_sums_up(volatile global uint* arrivals, global const uint* terms,
                         volatile global uint* published, global uint* sum, int choice) {
  size_t me = get_global_id(0);
  atomic_xchg(published + me, terms[me]);
  //@ case full
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  //@ case read-write
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  //@ end
  if (atomic_inc(arrivals) != get_global_size(0) - 1) return;
  //@ case full
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  //@ case read-write
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  //@ end
  uint total = 0;
  for (size_t i = 0; i < get_global_size(0); i++) total += atomic_xchg(published + i, 0);
  *sum = total;
}
