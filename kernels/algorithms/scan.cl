INDEX me = get_local_id(0);
tile[me] = in[ID];
BARRIER; //? !before
for (INDEX stride = BOUND / 2; stride > 0; stride /= 2) { //? !doubling
for (INDEX stride = 1; stride < BOUND; stride *= 2) { //? doubling
  BARRIER; //? before
  VALUE left = me >= stride ? tile[me - stride] : 0;
  BARRIER;
  tile[me] += left;
  BARRIER; //? !before
}
out[ID] = tile[me];
