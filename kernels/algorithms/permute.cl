INDEX me = get_local_id(0);
tile[me] = in[ID];
BARRIER;
for (INDEX turn = 0; turn < n / 10; turn++) { //> repeated
VALUE moved = tile[OTHER]; //? !scatter
VALUE moved = tile[me]; //? scatter
BARRIER;
tile[me] = moved; //? !scatter
tile[OTHER] = moved; //? scatter
BARRIER;
} //< repeated
out[ID] = tile[me];
