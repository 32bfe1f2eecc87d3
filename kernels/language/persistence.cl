global uint remembered;

kernel void remember(uint value) {
  remembered = value;
}

kernel void recall(global uint* out) {
  *out = remembered;
}
