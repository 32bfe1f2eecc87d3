//@ read_constant
extern constant int primes[4];
//@ exchange
int from_neighbour(local int* tile, int mine);
//@ call_kernel
extern kernel void fill(global int* out, int value);
//@ end

kernel void read_constant(global int* out) {
  *out = primes[get_global_id(0) + 3];
}

kernel void exchange(global int* out) {
  local int tile[2];
  out[get_global_id(0)] = from_neighbour(tile, 10 + get_global_id(0));
}

kernel void call_kernel(global int* out) {
  fill(out, 9);
}
