    //@ case message.fence
    if (side == 0) {
      *x = 1;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(y, 1);
    } else if (atomic_or(y, 0)) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      r = *x ? 0 : 2;
    }
    //@ case message.atomic-data
    if (side == 0) {
      atomic_xchg(x, 1);
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(y, 1);
    } else if (atomic_or(y, 0)) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      r = atomic_or(x, 0) ? 0 : 2;
    }
    //@ case message.volatile
    if (side == 0) {
      *x = 1;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      *y = 1;
    } else if (*y) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      r = *x ? 0 : 2;
    }
    //@ case coherence.legacy
    if (side == 0) {
      atomic_xchg(x, 1);
      atomic_xchg(x, 2);
    } else {
      uint earlier = atomic_or(x, 0);
      r = atomic_or(x, 0) < earlier ? 2 : 0;
    }
    //@ end
