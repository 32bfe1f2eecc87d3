kernel void report(global int* out, int choice) {
  //@ value
  if (choice == 0) *out = COUNT;
  //@ flag
  if (choice == 1) *out = FLAG;
  //@ empty
  if (choice == 2) *out = 3 NOTHING;
  //@ expression
  if (choice == 3) *out = AREA;
  //@ type
  if (choice == 4) *out = sizeof(VECTOR);
  //@ equals-sign
  if (choice == 5) *out = IS_SIXTEEN ? 7 : 9;
  //@ end
}
