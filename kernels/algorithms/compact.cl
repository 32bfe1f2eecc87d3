INDEX me = get_local_id(0), first = get_group_id(0) * BOUND;
VALUE mine = in[ID];
bool is_kept = mine > 50;
tile[me] = is_kept;
for (INDEX stride = 1; stride < BOUND; stride *= 2) {
  BARRIER;
  VALUE left = 0;
  if (me >= stride) left = tile[me - stride];
  BARRIER;
  tile[me] += left;
}
if (is_kept) out[first + (INDEX)tile[me] - 1] = mine;
