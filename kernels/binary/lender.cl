constant int primes[4] = {2, 3, 5, 7};

int from_neighbour(local int* tile, int mine) {
  tile[get_local_id(0)] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  return tile[1 - get_local_id(0)];
}

kernel void fill(global int* out, int value) {
  out[get_global_id(0)] = value;
}
