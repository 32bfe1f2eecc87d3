//@ tables
constant int squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
//@ end

kernel void tables(global int* out) {
  out[get_global_id(0)] = squares[get_global_id(0)] + BIAS;
}

// Local memory of both kinds, one after the other.
kernel void mirror(global int* out, local int* given) {
  local int own[8];
  size_t me = get_local_id(0), opposite = get_local_size(0) - 1 - me;
  own[me] = get_global_id(0);
  given[me] = 100 * me;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = own[opposite] + given[opposite];
}

kernel void grid(global int* out) {
  size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  size_t group = get_group_id(0) + get_group_id(1) + get_group_id(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] = 100 * group + get_local_id(1);
}

//@ arguments
typedef struct { int low, high; } Pair;
//@ end

kernel void arguments(char narrow, Pair pair, float4 vector, constant int* table, global int* out) {
  out[0] = narrow;
  out[1] = pair.high - pair.low;
  out[2] = vector.w;
  out[3] = table[1];
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void fixed(global int* out) {
  *out = 1;
}
