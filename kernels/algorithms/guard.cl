INDEX me = get_local_id(0);
VALUE sum = in[ID];
if (CONDITION) ACTION //? !inside !last
for (INDEX turn = 0; turn < n / 10; turn++) { //> repeated
tile[me] = sum;
BARRIER;
if (CONDITION) ACTION //? inside
sum = tile[n - 1 - me] - sum + 1;
BARRIER;
} //< repeated
if (CONDITION) ACTION //? last
out[ID] = sum;
