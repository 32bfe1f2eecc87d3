INDEX me = get_local_id(0);
tile[me] = in[ID];
BARRIER; //? !before
for (INDEX stride = BOUND / 2; stride > 0; stride /= 2) { //? !doubling
for (INDEX stride = 1; stride < BOUND; stride *= 2) { //? doubling
  BARRIER; //? before
  if (me < stride) tile[me] += tile[me + stride]; //? !doubling
  if (me % (2 * stride) == 0) tile[me] += tile[me + stride]; //? doubling
  BARRIER; //? !before
}
if (me == 0) out[get_group_id(0)] = tile[0]; //? !all
BARRIER; //? all before
out[ID] = tile[0]; //? all
