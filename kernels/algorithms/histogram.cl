INDEX me = get_local_id(0);
for (INDEX bin = me; bin < 8; bin += BOUND) tile[bin] = 0;
BARRIER;
for (INDEX i = me; i < 2 * BOUND; i += BOUND)
  atomic_inc(&tile[in[2 * BOUND * get_group_id(0) + i] % 8]);
BARRIER;
if (me < 8) out[8 * get_group_id(0) + me] = tile[me]; //? !one
if (me == 0) //? one
  for (INDEX bin = 0; bin < 8; bin++) out[8 * get_group_id(0) + bin] = tile[bin]; //? one
