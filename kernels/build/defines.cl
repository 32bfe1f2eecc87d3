kernel void defined_value(global int* out, int choice) {
  //@ case value
  *out = COUNT;
  //@ case flag
  *out = FLAG;
  //@ case empty
  *out = 3 NOTHING;
  //@ case expression
  *out = AREA;
  //@ case type
  *out = sizeof(VECTOR);
  //@ case equals-sign
  *out = IS_SIXTEEN ? 7 : 9;
  //@ case like-an-option
  *out = (ROWS) * 100 + (COLUMNS);
  //@ case many
  *out = FIRST_OF_MANY * 100 + LAST_OF_MANY;
  //@ case attached
  *out = TILE * 100 + BANKS;
  //@ case twice
  *out = HEIGHT * 100 + DEPTH;
  //@ case parameters
  *out = PRODUCT;
  //@ case one-letter
  *out = 8 * A;
  //@ case quoted
  *out = SUM;
  //@ end
}
