//@ add_REAL_by_cmpxchg_in_SPACE
// A try fails only if another work-item has got through, which bounds the loop.
REAL add_REAL_by_cmpxchg_in_SPACE(volatile SPACE REAL* sum, REAL term) {
  BITS found = 0;
  for (size_t tries = 0; tries <= get_global_size(0); tries++) {
    BITS assumed = found;
    found = CMPXCHG((volatile SPACE BITS*)sum, assumed, as_BITS(as_REAL(assumed) + term));
    if (found == assumed) break;
  }
  return as_REAL(found);
}

//@ add_REAL_by_xchg_in_SPACE
// Takes the sum out and puts it back larger. What another left there meanwhile is the next term.
void add_REAL_by_xchg_in_SPACE(volatile SPACE REAL* sum, REAL term) {
  for (size_t tries = 0; tries <= get_global_size(0) && term != 0.0f; tries++) {
    term = atomic_xchg(sum, atomic_xchg(sum, 0.0f) + term);
  }
}
//@ end
