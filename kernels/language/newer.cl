//@ generic.access
int exchange(int* anywhere, int value) {
  int old = *anywhere;
  *anywhere = value;
  return old;
}
//@ global-variable.initializer
global int counters[4] = {5, 6};
global float4 lanes = (float4)(1, 2, 3, 4);
global int without_initializer;
//@ global-variable.pointer
global int targets[3] = {7, 8, 9};
global int* global pointers[2] = {targets, &targets[2]};
//@ end

kernel void newer(PARAMETERS) {
  size_t id = get_global_id(0);
  //@ generic.access generic.chosen generic.conversion generic.builtins
  local int tile[16];
  int in_private = 1;
  local int* in_local = tile + get_local_id(0);
  global int* in_global = spare + 16 * id;
  *in_local = 2;
  *in_global = 3;
  //@ case generic.access
  CHECK(exchange(&in_private, N(4)), 1);
  CHECK(exchange(in_local, N(5)), 2);
  CHECK(exchange(in_global, N(6)), 3);
  CHECK(in_private * 100 + *in_local * 10 + *in_global, 456);
  //@ case generic.chosen
  int* places[3] = {&in_private, in_local, in_global};
  for (int i = 0; i < N(3); ++i) *places[i] += i + 1;
  CHECK(in_private * 100 + *in_local * 10 + *in_global, 246);
  CHECK(places[N(1)] == (int*)in_local, 1);
  CHECK(*(local int*)places[N(1)], 4);
  //@ case generic.conversion
  int* places[3] = {&in_private, in_local, in_global};
  CHECK(to_private(places[N(0)]) == &in_private, 1);
  CHECK(to_local(places[N(1)]) == in_local, 1);
  CHECK(to_global(places[N(2)]) == in_global, 1);
  CHECK(to_global(places[N(1)]) == NULL, 1);
  CHECK(to_local(places[N(2)]) == NULL, 1);
  CHECK(to_private(places[N(2)]) == NULL, 1);
  //@ case generic.builtins
  int* anywhere = N(1) ? (int*)in_global : (int*)in_local;
  vstore3((int3)(4, 5, 6), 0, anywhere + 1);
  int4 loaded = vload4(0, anywhere);
  CHECK(DIGITS4(loaded), 3456);
  //@ case global-variable.initializer
  // Never true, but the compiler must allow for it.
  if (N(0)) counters[1] = lanes.x = without_initializer = 1;
  CHECK(counters[N(1)], 6);
  CHECK(counters[N(3)], 0);
  CHECK(DIGITS4(lanes), 1234);
  CHECK(without_initializer, 0);
  //@ case global-variable.pointer
  CHECK(pointers[N(0)][1], 8);
  CHECK(*pointers[N(1)], 9);
  //@ end
}
