INDEX me = get_local_id(0);
VALUE best = 0;
for (INDEX i = me; i < 2 * BOUND - 3; i += BOUND) best = max(best, in[2 * BOUND * get_group_id(0) + i]);
tile[me] = best;
for (INDEX stride = BOUND / 2; stride > 0; stride >>= 1) { //? !doubling
for (INDEX stride = 1; stride < BOUND; stride <<= 1) { //? doubling
  BARRIER;
  if (me < stride && tile[me + stride] > best) //? !doubling
  if ((me & (2 * stride - 1)) == 0 && tile[me + stride] > best) //? doubling
    tile[me] = best = tile[me + stride];
}
if (me == 0) out[get_group_id(0)] = best;
