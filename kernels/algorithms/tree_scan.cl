INDEX me = get_local_id(0);
tile[me] = in[ID];
for (INDEX stride = 1; stride < BOUND; stride *= 2) {
  BARRIER;
  INDEX i = 2 * stride * (me + 1) - 1;
  if (i < BOUND) tile[i] += tile[i - stride];
}
if (me == 0) tile[BOUND - 1] = 0;
for (INDEX stride = BOUND / 2; stride > 0; stride /= 2) {
  BARRIER;
  INDEX i = 2 * stride * (me + 1) - 1;
  if (i < BOUND) {
    VALUE left = tile[i - stride];
    tile[i - stride] = tile[i];
    tile[i] += left;
  }
}
BARRIER;
out[ID] = tile[me]; //? !one
if (me == 0) //? one
  for (INDEX i = 0; i < BOUND; i++) out[get_group_id(0) * BOUND + i] = tile[i]; //? one
