//@ TYPE_in_global
// The calls have a function of their own, since some compilers translate a kernel's body thrice.
TYPE call_on_global_TYPE(volatile global CELL* cell, TYPE operand, TYPE comparand, int choice) {
  TYPE old = 0;
GLOBAL_CALLS
//@ TYPE_in_global
  return old;
}
//@ end

// Each run of `sharers` work-items meets at one cell.
kernel void TYPE_in_global(volatile global CELL* cells, global const TYPE* operands,
                           global const TYPE* comparands, global TYPE* returned, uint sharers,
                           int choice) {
  size_t i = get_global_id(0);
  returned[i] = call_on_global_TYPE(cells + i / sharers, operands[i], comparands[i], choice);
}

//@ TYPE_in_local
TYPE call_on_local_TYPE(volatile local CELL* cell, TYPE operand, TYPE comparand, int choice) {
  TYPE old = 0;
LOCAL_CALLS
//@ TYPE_in_local
  return old;
}
//@ end

// Each work-item has a local copy of a cell, or else the whole group shares one.
kernel void TYPE_in_local(global TYPE* cells, global const TYPE* operands,
                          global const TYPE* comparands, global TYPE* returned, uint sharers,
                          int choice) {
  local CELL copies[64];
  size_t i = get_global_id(0);
  volatile local CELL* cell = copies + get_local_id(0) / sharers;
  bool is_keeper = sharers == 1 || get_local_id(0) == 0;
  if (is_keeper) SET_CELL;
  barrier(CLK_LOCAL_MEM_FENCE);
  returned[i] = call_on_local_TYPE(cell, operands[i], comparands[i], choice);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_keeper) cells[i / sharers] = GET_CELL;
}
