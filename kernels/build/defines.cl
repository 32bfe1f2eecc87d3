kernel void defined_value(global int* out, int choice) {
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
  //@ like-an-option
  if (choice == 6) *out = (ROWS) * 100 + (COLUMNS);
  //@ many
  if (choice == 7) *out = FIRST_OF_MANY * 100 + LAST_OF_MANY;
  //@ attached
  if (choice == 8) *out = TILE * 100 + BANKS;
  //@ twice
  if (choice == 9) *out = HEIGHT * 100 + DEPTH;
  //@ parameters
  if (choice == 10) *out = PRODUCT;
  //@ one-letter
  if (choice == 11) *out = 8 * A;
  //@ quoted
  if (choice == 12) *out = SUM;
  //@ end
}
