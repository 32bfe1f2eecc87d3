kernel void of_TYPE(global TYPE* out, global const TYPE* in, global uint* places, uint items, uint n) {
  BEGIN;
  TYPE x = in[id];
  //@ reduce
  ROW(0) = SCOPE_reduce_add(x);
  ROW(1) = SCOPE_reduce_min(x);
  ROW(2) = SCOPE_reduce_max(x);
  //@ scan_inclusive
  ROW(3) = SCOPE_scan_inclusive_add(x);
  ROW(4) = SCOPE_scan_inclusive_min(x);
  ROW(5) = SCOPE_scan_inclusive_max(x);
  //@ scan_exclusive
  // Adding 0 hides the sign of a zero, which is not specified.
  ROW(6) = SCOPE_scan_exclusive_add(x) + (TYPE)0;
  ROW(7) = SCOPE_scan_exclusive_min(x);
  ROW(8) = SCOPE_scan_exclusive_max(x);
  //@ broadcast
  ROW(9) = SCOPE_broadcast(x, n % size);
  //@ end
}
