INDEX me = get_local_id(0), first = get_group_id(0) * BOUND, count = get_global_size(0);
tile[me + 1] = in[first + me]; //? !looped-halo
if (me == 0) tile[0] = first > 0 ? in[first - 1] : 0; //? !looped-halo
if (me == BOUND - 1) tile[me + 2] = first + me + 1 < count ? in[first + me + 1] : 0; //? !looped-halo
for (INDEX i = me; i < BOUND + 2; i += BOUND) //? looped-halo
  tile[i] = first + i > 0 && first + i <= count ? in[first + i - 1] : 0; //? looped-halo
for (INDEX turn = 0; turn < n / 10; turn++) { //> repeated
BARRIER;
VALUE next = tile[me] - tile[me + 1] + tile[me + 2];
BARRIER;
tile[me + 1] = next;
} //< repeated
out[first + me] = tile[me + 1];
