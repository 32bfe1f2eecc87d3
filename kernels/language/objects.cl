//@ struct.copy struct.global call.struct-argument call.struct-result constant.structs
typedef struct {
  char tag;
  int values[5];
  short2 pair;
} item;
//@ constant.array
constant int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
constant uchar grid[3][3] = {{1, 2, 3}, {4, 5}, {7, 8, 200}};
constant float4 quads[2] = {(float4)(1, 2, 3, 4), (float4)(5, 6, 7, 8)};
constant short3 short3_table[2] = {(short3)(1, 2, 3), (short3)(4, 5, 6)};
//@ constant.structs
constant item items[2] = {{1, {2, 3, 4, 5, 6}, (short2)(7, 8)}, {-1, {9, 10}, (short2)(3, 4)}};
//@ constant.pointers
constant int evens[3] = {0, 2, 4};
constant int odds[3] = {1, 3, 5};
constant int* constant rows[2] = {evens, odds + 1};
//@ call.struct-argument
int change_own_copy(item copy, int at) {
  copy.values[at] += 100;
  return copy.tag + copy.values[1] + copy.values[2] + copy.pair.y;
}
//@ call.struct-result
item counting_from(int first) {
  item made = {first, {first + 1, first + 2, first + 3, first + 4, first + 5}, (short2)(6, 7)};
  return made;
}
//@ call.pointers
void swap(int* a, int* b) {
  int first = *a;
  *a = *b;
  *b = first;
}
//@ call.many-arguments
int weigh(char a, float b, short c, int4 d, uchar e, float3 f, int g, ushort h, int8 i, char2 j) {
  return a + (int)b + c + d.w + e + (int)f.z + g + h + i.s7 + j.y;
}
//@ pointer.restrict
void add_twice(global int* restrict sum, global const int* restrict term) {
  *sum += *term;
  *sum += *term;
}
//@ pointer.aliasing
int store_both(global int* a, global int* b) {
  *a = 1;
  *b = 2;
  return *a;
}
//@ call.kernel
kernel void store_square(global int* to, int x) {
  *to = x * x;
}
//@ end

kernel void objects(PARAMETERS) {
  size_t id = get_global_id(0);
  //@ pointer.local
  local int left[16], right[16];
  //@ end
  global int* own = spare + 16 * id;
  //@ case private.indexed
  int squares[40];
  for (int i = 0; i < N(40); ++i) squares[i] = i * i;
  squares[N(7)] += squares[N(39)];
  CHECK(squares[N(6)], 36);
  CHECK(squares[7], 1570);
  CHECK(squares[squares[N(5)]], 625);
  //@ case private.narrow
  char bytes[7] = {N(1), 2, 3, 4, 5, 6, 7};
  ushort shorts[5] = {N(1), 2, 3, 4, 5};
  bytes[N(2)] = -1;
  shorts[N(3)] = 65535;
  CHECK(bytes[N(1)] * 100 + bytes[N(2)] * 10 + bytes[N(3)], 194);
  CHECK(shorts[N(2)] + shorts[N(3)] + shorts[N(4)], 65543);
  //@ case private.two-dimensions
  int table[3][5];
  for (int y = 0; y < N(3); ++y) {
    for (int x = 0; x < N(5); ++x) table[y][x] = 5 * y + x;
  }
  int(*row)[5] = table + N(1);
  CHECK(table[N(2)][N(3)], 13);
  CHECK((*row)[N(4)], 9);
  CHECK(row[1][N(0)], 10);
  //@ case private.initializer
  int partial[12] = {N(5), 6};
  int designated[6] = {[4] = N(9), [1] = 2};
  int total = 0;
  for (int i = 0; i < N(3); ++i) {
    int fresh[4] = {0};
    fresh[i] += 1;
    total += fresh[0] + fresh[1] + fresh[2];
  }
  CHECK(partial[N(0)] + partial[N(1)], 11);
  CHECK(partial[N(11)], 0);
  CHECK(designated[N(4)] * 10 + designated[N(3)], 90);
  CHECK(total, 3);
  //@ case private.large
  int many[256];
  for (int i = 0, end = 2 * N(128); i < end; ++i) many[i * 7 % 256] = i + (int)id;
  CHECK(many[N(7)] - (int)id, 1);
  CHECK(many[N(200) + 55] - (int)id, 73);
  //@ case constant.array
  CHECK(primes[N(7)], 19);
  CHECK(primes[primes[N(2)]], 13);
  CHECK(grid[N(2)][N(2)], 200);
  CHECK(grid[N(1)][N(2)], 0);
  CHECK(DIGITS4(quads[N(1)]), 5678);
  CHECK(DIGITS3(short3_table[N(1)]), 456);
  //@ case constant.structs
  CHECK(items[N(1)].tag, -1);
  CHECK(items[N(1)].values[N(1)], 10);
  CHECK(items[N(1)].values[N(4)], 0);
  CHECK(items[N(0)].values[4] * 10 + items[N(0)].pair.y, 68);
  //@ case constant.pointers
  CHECK(rows[N(0)][N(2)], 4);
  CHECK(rows[N(1)][N(1)], 5);
  //@ case struct.copy
  item pair[2], first = {N(1), {N(2), 3, 4, 5, 6}, (short2)(7, 8)};
  pair[N(0)] = first;
  pair[N(1)] = pair[N(0)];
  pair[N(0)].values[N(3)] = 9;
  CHECK(pair[1].values[3], 5);
  CHECK(pair[0].values[3], 9);
  CHECK(pair[1].tag * 100 + DIGITS2(pair[1].pair), 178);
  //@ case struct.global
  global item* stored = (global item*)own;
  item first = {N(1), {2, 3, N(4), 5, 6}, (short2)(7, 8)};
  stored[0] = first;
  stored[N(1)] = stored[N(0)];
  item last = stored[N(1)];
  CHECK(last.values[N(2)], 4);
  CHECK(last.tag * 100 + DIGITS2(last.pair), 178);
  CHECK(own[N(12)], 6);
  //@ case call.struct-argument
  item original = {1, {0, N(20), 30, 0, 0}, (short2)(0, 4)};
  CHECK(change_own_copy(original, N(2)), 155);
  CHECK(change_own_copy(original, N(1)), 155);
  CHECK(original.values[N(2)], 30);
  //@ case call.struct-result
  item first = counting_from(N(10));
  first = counting_from(first.values[N(4)]);
  CHECK(first.tag, 15);
  CHECK(first.values[N(2)], 18);
  CHECK(counting_from(N(1)).pair.y, 7);
  //@ case call.pointers
  int single = N(9), three[3] = {N(1), 2, 3};
  swap(&single, three + N(1));
  swap(three + N(2), three + 2);
  CHECK(single, 2);
  CHECK(three[0] * 100 + three[1] * 10 + three[2], 193);
  //@ case call.many-arguments
  int total = weigh(-N(1), N(2), -N(4), (int4)(N(8)), N(200), (float3)(N(32)), N(64), 60000,
                    (int8)(N(128)), (char2)(0, -16));
  CHECK(total, 60413);
  //@ case call.kernel
  store_square(own, N(7));
  store_square(own + 1, own[N(0)]);
  CHECK(own[N(1)], 2401);
  //@ case pointer.arithmetic
  global const int* middle = numbers + N(100);
  global const char* bytes = (global const char*)middle;
  CHECK(middle[-N(30)], 70);
  CHECK(*(middle - (uint)N(1)), 99);
  CHECK(numbers - middle, -100);
  CHECK(middle > numbers + N(99), 1);
  CHECK(*(global const int*)(bytes + N(8)), 102);
  CHECK(((global const int4*)middle)[-N(2)].y, 93);
  //@ case pointer.integer
  uintptr_t address = (uintptr_t)numbers + N(40);
  global const int* missing = N(1) ? 0 : numbers;
  CHECK(*(global const int*)address, 10);
  CHECK(missing == 0, 1);
  CHECK((global const int*)address != 0, 1);
  //@ case pointer.chosen
  int a = 1, b = 2;
  int* either = N(1) ? &b : &a;
  global const int* sources[2] = {numbers, own};
  *either += 10;
  own[3] = 77;
  CHECK(a * 100 + b, 112);
  CHECK(sources[N(0)][3], 3);
  CHECK(sources[N(1)][3], 77);
  //@ case pointer.local
  size_t me = get_local_id(0);
  local int* from = left + me;
  local int* to = right + me;
  *from = 1;
  for (int i = 0; i < N(5); ++i) {
    local int* written = to;
    *to = *from * 2;
    to = from;
    from = written;
  }
  CHECK(left[me], 16);
  CHECK(right[me], 32);
  //@ case pointer.aliasing
  CHECK(store_both(own + N(2), own + 2), 2);
  CHECK(store_both(own + N(3), own + 2), 1);
  own[0] = 0;
  ((global uchar*)own)[N(0)] = 1;
  CHECK(own[0] != 0, 1);
  //@ case pointer.restrict
  own[1] = 5;
  add_twice(own + N(1), numbers + N(20));
  add_twice(own + 1, numbers + 1);
  CHECK(own[1], 47);
  //@ case volatile
  volatile int counter = 0;
  volatile int4 lanes = (int4)(N(1));
  volatile global int* shared = own;
  *shared = 0;
  for (int i = 0; i < N(5); ++i) *shared += ++counter;
  lanes.z = counter;
  CHECK(*shared, 15);
  CHECK(DIGITS4(lanes), 1151);
  //@ case private.constant-initializer
  char bytes[7] = {1, 2, 3, 4, 5, 6, 7};
  int words[5] = {10, 20, 30, 40, 50};
  bytes[N(2)] += 10;
  words[N(3)] += 1;
  CHECK(bytes[N(2)] + bytes[N(6)], 20);
  CHECK(words[N(0)] + words[N(3)], 51);
  //@ end
}
