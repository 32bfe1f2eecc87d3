INDEX me = get_local_id(0);
VALUE mine = in[ID];
for (INDEX pivot = 0; pivot < BOUND; pivot++) {
  BARRIER; //? before
  if (me == pivot) tile[0] = mine;
  BARRIER;
  if (me > pivot) mine = tile[0] - mine;
  BARRIER; //? !before
}
out[ID] = mine;
