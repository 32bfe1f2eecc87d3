kernel void in_if(PARAMETERS) {
  BEGIN;
  if (n % 2 == 1) STEP(1);
  END;
}

kernel void in_both_branches(PARAMETERS) {
  BEGIN;
  if ((get_group_id(0) + n) % 2 == 0) {
    STEP(1);
  } else {
    v *= 3;
    STEP(2);
    STEP(3);
  }
  END;
}

kernel void in_switch(PARAMETERS) {
  BEGIN;
  switch (n) {
    case 0:
      STEP(1);
      break;
    case 1:
      v *= 3;
      STEP(2);
    case 2:
      STEP(3);
      break;
    default:
      v += 7;
  }
  END;
}

kernel void in_else_if(PARAMETERS) {
  BEGIN;
  if (n == 2) {
    v += me;
  } else if (n == 3) {
    STEP(1);
  }
  END;
}

kernel void beside_divergent_branch(PARAMETERS) {
  BEGIN;
  STEP(1);
  if (n % 2 == 1) {
    if (n == 3) {
      STEP(2);
    } else if (me % 3 == 1) {
      v *= 3;
    }
  }
  END;
}

kernel void in_one_group(PARAMETERS) {
  BEGIN;
  uint group = get_group_id(0);
  if (group == 1) {
    STEP(n);
    if (group == 1) STEP(1);
  }
  END;
}

kernel void before_divergent_loop(PARAMETERS) {
  BEGIN;
  uint i = 0;
  do {
    if (n == 2) {
      STEP(1);
      for (uint j = 0; j < me % 4; j++) v = 3 * v + j;
    }
  } while (++i < 2);
  END;
}

// The input is never 0, which the compiler cannot know.
kernel void seemingly_divergent(PARAMETERS) {
  BEGIN;
  if (v != 0) STEP(n);
  END;
}

kernel void after_return(PARAMETERS) {
  BEGIN;
  END;
  if (get_group_id(0) == n) return;
  STEP(1);
  END;
}

kernel void before_return(PARAMETERS) {
  BEGIN;
  STEP(1);
  END;
  if (me % 4 < n) return;
  v *= 3;
  END;
}

kernel void in_loop(PARAMETERS) {
  BEGIN;
  for (uint i = 0; i < n; i++) STEP(i);
  END;
}

kernel void in_nested_loops(PARAMETERS) {
  BEGIN;
  for (uint i = 0; i < n; i++) {
    for (uint j = 0; j < i; j++) STEP(j);
    v += me;
  }
  END;
}

kernel void in_if_in_loop(PARAMETERS) {
  BEGIN;
  for (uint i = 0; i < n; i++) {
    if ((i + get_group_id(0)) % 2 == 1) STEP(i);
    v += me;
  }
  END;
}

kernel void loop_with_break(PARAMETERS) {
  BEGIN;
  for (uint i = 0;; i++) {
    STEP(i);
    if (i == n) break;
    v *= 3;
    STEP(9);
  }
  END;
}

kernel void loop_with_continue(PARAMETERS) {
  BEGIN;
  uint i = 0;
  while (i < n) {
    STEP(i);
    if (++i % 2 == 1) continue;
    v += me;
    STEP(9);
  }
  END;
}

kernel void loop_with_return(PARAMETERS) {
  BEGIN;
  for (uint i = 0; i < n; i++) {
    STEP(i);
    if (i == get_group_id(0) + 1) {
      END;
      return;
    }
  }
  v *= 3;
  END;
}

kernel void loop_by_goto(PARAMETERS) {
  BEGIN;
  uint i = 0;
again:
  STEP(i);
  if (i++ >= n) goto done;
  v += me;
  goto again;
done:
  END;
}

kernel void around_divergent_loop(PARAMETERS) {
  BEGIN;
  for (uint i = 0; i < n; i++) {
    for (uint j = 0; j < (me + i) % 4; j++) v = 3 * v + j;
    STEP(i);
  }
  END;
}

// The bound only keeps a faulty driver from running for ever.
kernel void loop_on_local_flag(PARAMETERS) {
  local uint go_on;
  BEGIN;
  uint i = 0;
  do {
    STEP(i);
    if (me == size - 1) go_on = i < n;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (go_on && ++i < 100);
  END;
}

//@ in_function in_nested_call in_condition
uint mixed(local uint* tile, uint v, uint k) {
  uint me = get_local_id(0), size = get_local_size(0);
  STEP(k);
  return v;
}
//@ in_nested_call
__attribute__((noinline)) void mix_often(local uint* tile, uint* v, uint n) {
  for (uint i = 0; i < n; i++) *v = mixed(tile, *v, i);
}
//@ end

kernel void in_function(PARAMETERS) {
  BEGIN;
  v = mixed(tile, mixed(tile, v, n), 1);
  END;
}

kernel void in_nested_call(PARAMETERS) {
  BEGIN;
  mix_often(tile, &v, n);
  mix_often(tile, &v, 1);
  END;
}

kernel void in_condition(PARAMETERS) {
  BEGIN;
  if (n > 1 && (v = mixed(tile, v, 1)) % 8 < 4) v += me;
  END;
}

kernel void in_called_kernel(PARAMETERS) {
  in_loop(out, in, tile, n + 1);
}
