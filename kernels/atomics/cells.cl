// Each run of `sharers` work-items meets at one cell.
kernel void TYPE_in_global(volatile global CELL* cells, global const TYPE* operands,
                           global const TYPE* comparands, global TYPE* returned, uint sharers,
                           int choice) {
  size_t i = get_global_id(0);
  volatile global CELL* cell = cells + i / sharers;
  TYPE operand = operands[i], comparand = comparands[i], old = 0;
  switch (choice) {
GLOBAL_CALLS
  }
  returned[i] = old;
}

// Each work-item has a local copy of a cell, or else the whole group shares one.
kernel void TYPE_in_local(global TYPE* cells, global const TYPE* operands,
                          global const TYPE* comparands, global TYPE* returned, uint sharers,
                          int choice) {
  local CELL copies[64];
  size_t i = get_global_id(0);
  volatile local CELL* cell = copies + get_local_id(0) / sharers;
  TYPE operand = operands[i], comparand = comparands[i], old = 0;
  bool is_keeper = sharers == 1 || get_local_id(0) == 0;
  if (is_keeper) SET_CELL;
  barrier(CLK_LOCAL_MEM_FENCE);
  switch (choice) {
LOCAL_CALLS
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_keeper) cells[i / sharers] = GET_CELL;
  returned[i] = old;
}
