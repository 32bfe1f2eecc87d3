INDEX me = get_local_id(0);
tile[me] = in[ID];
BARRIER; //? !before
for (INDEX run = 2; run <= BOUND; run *= 2) {
  for (INDEX stride = run / 2; stride > 0; stride /= 2) {
    BARRIER; //? before
    INDEX other = me ^ stride;
    if (other > me) {
      VALUE low = tile[me], high = tile[other];
      if ((low > high) == ((me & run) == 0)) {
        tile[me] = high;
        tile[other] = low;
      }
    }
    BARRIER; //? !before
  }
}
BARRIER; //? before
out[ID] = tile[me]; //? !one
if (me == 0) //? one
  for (INDEX i = 0; i < BOUND; i++) out[get_group_id(0) * BOUND + i] = tile[i]; //? one
