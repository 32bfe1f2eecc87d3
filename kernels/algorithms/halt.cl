INDEX me = get_local_id(0);
tile[me] = in[ID];
BARRIER; //? inside
if (me == 0) { //> first-item
for (INDEX i = 0; i < 2; i++) {
  if (in[i] < 0) {
    printf("bad %d\n", (int)i); //? !silent
    for (;;) {} //? !carry-on
  }
}
} //< first-item
BARRIER;
out[ID] = tile[n - 1 - me];
