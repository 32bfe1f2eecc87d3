INDEX me = get_local_id(0);
tile[me] = in[ID];
BARRIER; //? !before
for (INDEX pass = 0; pass < BOUND; pass++) {
  BARRIER; //? before
  if (me % 2 == pass % 2 && me + 1 < BOUND && tile[me] > tile[me + 1]) {
    VALUE larger = tile[me];
    tile[me] = tile[me + 1];
    tile[me + 1] = larger;
  }
  BARRIER; //? !before
}
BARRIER; //? before
out[ID] = tile[me];
