    global CELL *mine = side ? y : x, *other = side ? x : y;
    //@ case message.release-acquire
    if (side == 0) {
      atomic_store_explicit(x, 1, memory_order_relaxed, SCOPE);
      atomic_store_explicit(y, 1, memory_order_release, SCOPE);
    } else if (atomic_load_explicit(y, memory_order_acquire, SCOPE)) {
      r = atomic_load_explicit(x, memory_order_relaxed, SCOPE) ? 0 : 2;
    }
    //@ case message.plain-data
    if (side == 0) {
      *(global uint*)x = 1;
      atomic_store_explicit(y, 1, memory_order_release, SCOPE);
    } else if (atomic_load_explicit(y, memory_order_acquire, SCOPE)) {
      r = *(global uint*)x ? 0 : 2;
    }
    //@ case message.c11-fence
    if (side == 0) {
      atomic_store_explicit(x, 1, memory_order_relaxed, SCOPE);
      atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, SCOPE);
      atomic_store_explicit(y, 1, memory_order_relaxed, SCOPE);
    } else if (atomic_load_explicit(y, memory_order_relaxed, SCOPE)) {
      atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, SCOPE);
      r = atomic_load_explicit(x, memory_order_relaxed, SCOPE) ? 0 : 2;
    }
    //@ case load-buffering.release-acquire
    r = atomic_load_explicit(other, memory_order_acquire, SCOPE);
    atomic_store_explicit(mine, 1, memory_order_release, SCOPE);
    //@ case store-buffering.seq-cst
    atomic_store_explicit(mine, 1, memory_order_seq_cst, SCOPE);
    r = !atomic_load_explicit(other, memory_order_seq_cst, SCOPE);
    //@ case store-buffering.c11-fence
    atomic_store_explicit(mine, 1, memory_order_relaxed, SCOPE);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, SCOPE);
    r = !atomic_load_explicit(other, memory_order_relaxed, SCOPE);
    //@ case coherence.relaxed
    if (side == 0) {
      atomic_store_explicit(x, 1, memory_order_relaxed, SCOPE);
      atomic_store_explicit(x, 2, memory_order_relaxed, SCOPE);
    } else {
      uint earlier = atomic_load_explicit(x, memory_order_relaxed, SCOPE);
      r = atomic_load_explicit(x, memory_order_relaxed, SCOPE) < earlier ? 2 : 0;
    }
    //@ end
