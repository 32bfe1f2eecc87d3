kernel void NAME(global uint* out, global const uint* in, global uint* places, uint items, uint n) {
  BEGIN;
  uint x = in[id];
  STATEMENTS
}
