// Takes time in proportion to `turns`, since each turn needs the one before.
kernel void spin(global uint* state, uint turns) {
  uint x = *state;
  for (uint i = 0; i < turns; ++i) x = (x ^ (x >> 7)) * 1664525 + 1013904223;
  *state = x;
}
