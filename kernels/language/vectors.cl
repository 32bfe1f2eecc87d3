//@ vectors
// Apart from the kernel, whose own code some drivers compile three times over.
void check_vectors(PARAMETERS, size_t id) {
  int4 v = (int4)(N(1), N(2), N(3), N(4));
  //@ case vector-literal
  int4 same = (int4)(N(7));
  int4 mixed = (int4)(N(9), v.xy, N(8));
  int8 joined = (int8)(v.xyz, N(9), v);
  float4 widened = N(5);
  CHECK(DIGITS4(v), 1234);
  CHECK(DIGITS4(same), 7777);
  CHECK(DIGITS4(mixed), 9128);
  CHECK(DIGITS8(joined), 12391234);
  CHECK(DIGITS4(widened), 5555);
  //@ case swizzle.read
  int16 wide = (int16)(v, v + 4, v.wzyx, v.wzyx + 5);
  CHECK(DIGITS4(v.wzyx), 4321);
  CHECK(DIGITS3(v.yyw), 224);
  CHECK(DIGITS8(v.s33221100), 44332211);
  CHECK(DIGITS4(wide.sFa7C), 6289);
  //@ case swizzle.write
  global int4* stored = (global int4*)spare + 4 * id;
  *stored = v;
  v.wx = (int2)(N(7), N(8));
  CHECK(DIGITS4(v), 8237);
  v.xyz = v.zxy;
  CHECK(DIGITS4(v), 3827);
  v.yw -= v.zx;
  CHECK(DIGITS4(v), 3624);
  stored[N(0)].zx = v.xy;
  CHECK(DIGITS4(stored[N(0)]), 6234);
  //@ case swizzle.halves
  int8 wide = (int8)(v, v + 4);
  CHECK(DIGITS4(wide.hi), 5678);
  CHECK(DIGITS4(wide.even), 1357);
  CHECK(DIGITS2(wide.odd.lo), 24);
  wide.odd = v;
  CHECK(DIGITS8(wide), 11325374);
  wide.hi.even = (int2)(N(9));
  CHECK(DIGITS8(wide), 11329394);
  //@ case vector-3
  int3 sums[3] = {v.xyz, v.yzw, v.xyz + v.yzw};
  uchar3 bytes[2] = {convert_uchar3(v.wzy), convert_uchar3(v.xyz)};
  global float3* stored = (global float3*)spare + 4 * id;
  stored[1] = convert_float3(v.yzw);
  stored[0] = convert_float3(v.xyz);
  CHECK(DIGITS3(sums[N(2)]), 357);
  CHECK(DIGITS3(bytes[N(1)]), 123);
  CHECK(DIGITS3(stored[N(1)]), 234);
  CHECK(((global float*)stored)[N(4)], 2);
  //@ case vector-wide
  int16 wide = (int16)(v, v + 4, v + 8, v + 12);
  float16 floats = convert_float16(wide) * 2.0f + convert_float16(wide.sfedcba9876543210);
  short8 folded = convert_short8(wide.hi - wide.even);
  CHECK(floats.s0, 18);
  CHECK(floats.s9, 27);
  CHECK(floats.sf, 33);
  CHECK(DIGITS8(folded), 87654321);
  //@ case vector-narrow
  uchar4 bytes = convert_uchar4(v * 60);
  ushort4 shorts = convert_ushort4(v * 10000);
  CHECK((bytes + bytes).w, 224);
  CHECK(((bytes + bytes) / (uchar)2).z, 52);
  CHECK((bytes * (uchar)N(3)).y, 104);
  CHECK((shorts + shorts).w, 14464);
  CHECK((~bytes).x, 195);
  //@ case vector-scalar
  int4 before = v++;
  CHECK(DIGITS4(before), 1234);
  CHECK(DIGITS4(v), 2345);
  CHECK(DIGITS4(N(9) - v), 7654);
  CHECK(DIGITS4(v % N(3)), 2012);
  CHECK(DIGITS4(convert_float4(before) * N(2)), 2468);
  //@ case vector-compare.integer
  uchar4 bytes = convert_uchar4(v * 60);
  short4 shorts = convert_short4(v - 3);
  CHECK((v < N(2)).x, -1);
  CHECK(DIGITS4(-(v <= v.wzyx)), 1100);
  CHECK(DIGITS4(-(v != N(3))), 1101);
  CHECK(DIGITS4(-(bytes < (uchar)N(130))), 1100);
  CHECK(DIGITS4(-(shorts < (short)N(1))), 1110);
  CHECK(sizeof(bytes == bytes), 4);
  //@ case vector-compare.float
  float4 floats = convert_float4(v);
  CHECK((floats > 1.5f).y, -1);
  CHECK(DIGITS4(-(floats < floats.wzyx)), 1100);
  CHECK(DIGITS4(-(floats == floats.xzyw)), 1001);
  CHECK(DIGITS3(-(floats.wzy >= 3.0f)), 110);
  //@ case vector-compare.long
  long4 longs = convert_long4(v) << 32;
  CHECK((longs < longs.wzyx).x >> 32, -1);
  CHECK(DIGITS4(-(longs != longs.xzzw)), 100);
  CHECK(sizeof(longs < longs), 32);
  //@ case vector-compare.logic
  int4 a = v & 1, b = v & 2;
  CHECK((a && a).x, -1);
  CHECK(DIGITS4(-(a && b)), 10);
  CHECK(DIGITS4(-(a || b)), 1110);
  CHECK(DIGITS4(-!b), 1001);
  //@ case vector-ternary
  int4 by_comparison = v > N(2) ? v : v + 5;
  int4 by_top_bit = (v - 3) ? v : v + 5;
  int4 by_scalar = N(2) ? v : v + 5;
  CHECK(DIGITS4(by_comparison), 6734);
  CHECK(DIGITS4(by_top_bit), 1289);
  CHECK(DIGITS4(by_scalar), 1234);
  //@ case shuffle.one
  uint4 mask = as_uint4(v.zxwy - 1);
  int4 same = shuffle(v, mask);
  float8 wider = shuffle(convert_float4(v), (uint8)(mask, mask.wzyx));
  short2 narrower = shuffle(convert_short8((int8)(v, v + 4)), convert_ushort2(mask.xy + 4));
  uchar4 bytes = shuffle(convert_uchar16((int16)(v, v, v, v + 5)), convert_uchar4(mask + 12));
  CHECK(DIGITS4(same), 3142);
  CHECK(DIGITS8(wider), 31422413);
  CHECK(DIGITS2(narrower), 75);
  CHECK(DIGITS4(bytes), 8697);
  //@ case shuffle.two
  uint4 mask = as_uint4(v.wxzy * 2 - 1);
  int4 same = shuffle2(v, v + 4, mask);
  float4 wider = shuffle2(convert_float2(v.xy), convert_float2(v.zw), mask / 2);
  char2 narrower = shuffle2(convert_char4(v), convert_char4(v + 4), convert_uchar2(mask.xy));
  CHECK(DIGITS4(same), 8264);
  CHECK(DIGITS4(wider), 4132);
  CHECK(DIGITS2(narrower), 82);
  //@ case shuffle.high-bits
  uint4 mask = as_uint4(v.wzyx + 19);
  int4 from_one = shuffle(v, mask);
  int4 from_two = shuffle2(v, v + 4, mask);
  CHECK(DIGITS4(from_one), 4321);
  CHECK(DIGITS4(from_two), 8765);
  //@ case swizzle.half-of-three
  CHECK(v.xyz.hi.x, 3);
  CHECK(v.xyz.odd.x, 2);
  //@ vectors
}
//@ end

kernel void vectors(PARAMETERS) {
  check_vectors(numbers, out, spare, choice, get_global_id(0));
}
