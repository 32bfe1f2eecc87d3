kernel void defined_value(global int* out, int choice) {
  //@ value
  if (CHOSEN) *out = COUNT;
  //@ flag
  if (CHOSEN) *out = FLAG;
  //@ empty
  if (CHOSEN) *out = 3 NOTHING;
  //@ expression
  if (CHOSEN) *out = AREA;
  //@ type
  if (CHOSEN) *out = sizeof(VECTOR);
  //@ equals-sign
  if (CHOSEN) *out = IS_SIXTEEN ? 7 : 9;
  //@ like-an-option
  if (CHOSEN) *out = (ROWS) * 100 + (COLUMNS);
  //@ many
  if (CHOSEN) *out = FIRST_OF_MANY * 100 + LAST_OF_MANY;
  //@ attached
  if (CHOSEN) *out = TILE * 100 + BANKS;
  //@ twice
  if (CHOSEN) *out = HEIGHT * 100 + DEPTH;
  //@ parameters
  if (CHOSEN) *out = PRODUCT;
  //@ one-letter
  if (CHOSEN) *out = 8 * A;
  //@ quoted
  if (CHOSEN) *out = SUM;
  //@ end
}
