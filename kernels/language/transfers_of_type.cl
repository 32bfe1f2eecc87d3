kernel void try_vload_TYPE(global TYPE* in, global TYPE* out, local TYPE* tile, uint count, uint at,
                           uint space, uint width, constant TYPE* fixed) {
  TYPE own[36];
  TYPE16 v = (TYPE16)(0);
  if (space == 0) { LOAD(v, in) }
  if (space == 1) { MOVE(tile, in) LOAD(v, tile) }
  if (space == 2) { MOVE(own, in) LOAD(v, own) }
  if (space == 3) { LOAD(v, fixed) }
  *(global TYPE16*)out = v;
}

kernel void try_vstore_TYPE(global TYPE* in, global TYPE* out, local TYPE* tile, uint count, uint at,
                            uint space, uint width) {
  TYPE own[36];
  TYPE16 v = *(global TYPE16*)in;
  if (space == 0) { STORE(v, out) }
  if (space == 1) { MOVE(tile, out) STORE(v, tile) MOVE(out, tile) }
  if (space == 2) { MOVE(own, out) STORE(v, own) MOVE(out, own) }
}
