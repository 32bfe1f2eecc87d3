//@ size.double
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
//@ struct.layout struct.aligned struct.packed
#define OFFSET(object, member) ((char*)&(object).member - (char*)&(object))
//@ alignment.constant
constant char odd_bytes[3] = {1, 2, 3};
constant int16 wide_constants[2] = {(int16)(4), (int16)(5)};
constant short3 short_constants[2] = {(short3)(6), (short3)(7)};
//@ string-literal
constant char greeting[] = "a\tb" "\x41\101";
//@ end

kernel void types(PARAMETERS) {
  size_t id = get_global_id(0);
  //@ alignment.local
  local char local_bytes[17];
  local int16 local_wide[16];
  local short3 local_short[16];
  //@ case size.scalar
  CHECK(sizeof(char), 1);
  CHECK(sizeof(ushort), 2);
  CHECK(sizeof(int), 4);
  CHECK(sizeof(unsigned), 4);
  CHECK(sizeof(float), 4);
  CHECK(sizeof('a'), 4);
  CHECK(sizeof(short[3][5]), 30);
  //@ case size.long
  CHECK(sizeof(long), 8);
  CHECK(sizeof(1UL), 8);
  CHECK(sizeof(4294967296), 8);
  CHECK(sizeof(ulong3), 32);
  CHECK(sizeof(long16), 128);
  //@ case size.double
  CHECK(sizeof(double), 8);
  CHECK(sizeof(1.0), 8);
  CHECK(sizeof(1.0f + 1.0), 8);
  CHECK(sizeof(double3), 32);
  CHECK(sizeof(double16), 128);
  //@ case size.address
  CHECK(8 * sizeof(size_t), CL_DEVICE_ADDRESS_BITS);
  CHECK(8 * sizeof(ptrdiff_t), CL_DEVICE_ADDRESS_BITS);
  CHECK(8 * sizeof(intptr_t), CL_DEVICE_ADDRESS_BITS);
  CHECK(8 * sizeof(uintptr_t), CL_DEVICE_ADDRESS_BITS);
  //@ case size.vector
  CHECK(sizeof(char2), 2);
  CHECK(sizeof(uchar3), 4);
  CHECK(sizeof(short3), 8);
  CHECK(sizeof(float3), 16);
  CHECK(sizeof(ushort8), 16);
  CHECK(sizeof(int16), 64);
  CHECK(sizeof(float3[5]), 80);
  CHECK(vec_step(float), 1);
  CHECK(vec_step(int3), 4);
  CHECK(vec_step(char16), 16);
  //@ case signed-char
  char c = as_char((uchar)N(200));
  CHECK(c, -56);
  CHECK(c < 0, 1);
  CHECK((uint)c >> 24, 255);
  CHECK((uchar)c, 200);
  //@ case promotion
  uchar a = N(200), b = N(100);
  ushort wide = N(200) * 300;
  CHECK(a + b, 300);
  CHECK(b - a, -100);
  CHECK(~a, -201);
  CHECK(a << N(9), 102400);
  CHECK(wide + wide, 120000);
  CHECK(-N(1) < (uint)N(1), 0);
  CHECK(a += b, 44);
  CHECK(N(7) / 2 * 2.0f, 6);
  //@ case bool
  bool flags[3] = {N(128) * 2, N(0), N(1) * 0.25f};
  CHECK(flags[N(0)], 1);
  CHECK(flags[N(1)], 0);
  CHECK(flags[N(2)], 1);
  CHECK((bool)N(2) + (bool)N(4), 2);
  CHECK(-(int)(N(3) > N(2)), -1);
  CHECK((float)(N(3) > N(2)) * 5.0f, 5);
  //@ case enum
  enum level { below = -2, next, high = 100000, higher } levels[2];
  levels[N(0)] = next;
  levels[N(1)] = higher;
  CHECK(levels[N(0)] < 0, 1);
  CHECK(levels[N(0)], -1);
  CHECK(levels[N(1)], 100001);
  //@ case string-literal
  CHECK(sizeof(greeting), 6);
  CHECK(greeting[N(1)], 9);
  CHECK(greeting[N(3)] + greeting[N(4)], 130);
  CHECK(greeting[N(5)], 0);
  CHECK("0123456789abcdef"[N(11)], 98);
  //@ case struct.layout
  struct { char a; short b; char c; float3 d; uchar e; int2 f; char g; } mixed;
  CHECK(OFFSET(mixed, b), 2);
  CHECK(OFFSET(mixed, d), 16);
  CHECK(OFFSET(mixed, e), 32);
  CHECK(OFFSET(mixed, f), 40);
  CHECK(sizeof(mixed), 64);
  //@ case struct.aligned
  struct { char a; int b __attribute__((aligned(16))); } member;
  struct __attribute__((aligned(32))) { short a[3]; } whole;
  CHECK(OFFSET(member, b), 16);
  CHECK(sizeof(member), 32);
  CHECK(sizeof(whole), 32);
  //@ case struct.packed
  typedef struct __attribute__((packed)) { uchar a; uint b; ushort c; } record;
  record own;
  global record* records = (global record*)(spare + 16 * id);
  for (int i = 0; i < N(4); ++i) {
    records[i].a = i;
    records[i].b = 100000000 + i;
    records[i].c = 60000 + i;
  }
  CHECK(sizeof(record), 7);
  CHECK(OFFSET(own, c), 5);
  CHECK(records[N(1)].a, 1);
  CHECK(records[N(2)].b, 100000002);
  CHECK(records[N(2)].c, 60002);
  //@ case alignment.private
  char bytes[3] = {N(1), 2, 3};
  int16 wide[2] = {(int16)(N(4)), (int16)(5)};
  short3 narrow[2] = {(short3)((short)N(6)), (short3)(7)};
  CHECK(bytes[N(2)] + wide[N(1)].s9 + narrow[N(1)].z, 15);
  CHECK((uint)(size_t)wide % N(64), 0);
  CHECK((uint)(size_t)narrow % N(8), 0);
  //@ case alignment.local
  size_t me = get_local_id(0);
  local_bytes[me] = 3;
  local_wide[me] = (int16)(5);
  ((local short4*)local_short)[me] = (short4)(7);
  CHECK(local_bytes[me + N(0)] + local_wide[me + N(0)].s9 + local_short[me + N(0)].z, 15);
  CHECK((uint)(size_t)local_wide % N(64), 0);
  CHECK((uint)(size_t)local_short % N(8), 0);
  //@ case alignment.constant
  CHECK(odd_bytes[N(2)] + wide_constants[N(1)].s9 + short_constants[N(0)].z, 14);
  CHECK((uint)(size_t)wide_constants % N(64), 0);
  CHECK((uint)(size_t)short_constants % N(8), 0);
  //@ case alignment.global
  CHECK((uint)(size_t)numbers % N(64), 0);
  CHECK((uint)(size_t)spare % N(64), 0);
  //@ case reinterpret.as-type
  float4 floats = (float4)(N(1), N(2), N(3), N(4));
  uchar2 bytes = (uchar2)((uchar)N(200), (uchar)N(1));
  CHECK(as_int((float)N(1)), 0x3f800000);
  CHECK(as_float(0x40400000 + N(0)), 3);
  CHECK(as_int4(floats).w, 0x40800000);
  CHECK(as_int3(floats).z, 0x40400000);
  CHECK(as_char2(bytes).x, -56);
  CHECK(as_ushort((short)-N(2)), 65534);
  //@ case reinterpret.reshape
  uint word = 0x04030200 + N(1);
  uchar4 bytes = as_uchar4(word);
  uint2 pair = as_uint2((ushort4)((ushort)N(1), (ushort)N(2), (ushort)N(3), (ushort)N(4)));
  CHECK(DIGITS4(bytes), 1234);
  CHECK(as_ushort2(word).y, 0x0403);
  CHECK(as_uint(bytes.wzyx), 0x01020304);
  CHECK(pair.y, 0x00040003);
  //@ case reinterpret.union
  union { float f; uint u; } word;
  union { int4 vector; int lanes[4]; } quad;
  word.f = N(2);
  CHECK(word.u, 0x40000000);
  word.u += N(1) << 23;
  CHECK(word.f, 4);
  quad.vector = (int4)(N(1), N(2), N(3), N(4));
  CHECK(quad.lanes[N(2)], 3);
  quad.lanes[N(1)] = 9;
  CHECK(DIGITS4(quad.vector), 1934);
  //@ end
}
