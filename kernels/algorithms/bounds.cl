INDEX i = ID, count = n + 5; //? !from-group
INDEX i = get_group_id(0) * n + get_local_id(0), count = n + 5; //? from-group
if (i >= count) return; //? return
if (i < count) //? below
if (-1 * (int)i + (int)count - 1 >= 0) //? difference
if (i + 1 <= count && 2 * i < 3 * count) //? twice
if (count - 1 - i < count && i < count) //? mirrored
for (; i < count; i += get_global_size(0)) //? strided
  out[i] += 2 * in[i] + 1; //? !return
out[i] += 2 * in[i] + 1; //? return
