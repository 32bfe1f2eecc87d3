//@ many_cases
// Cases of four kinds, so that no compiler can make one table or one formula of them.
#define CASES4(n)                                     \
  case n: *result = x + (n); break;                   \
  case n + 1: *result = x * (n); break;               \
  case n + 2: *result = in[x / 2] ^ (n); break;       \
  case n + 3: *result = in[n] << (x & 7); break;
#define CASES16(n) CASES4(n) CASES4(n + 4) CASES4(n + 8) CASES4(n + 12)
#define CASES64(n) CASES16(n) CASES16(n + 16) CASES16(n + 32) CASES16(n + 48)
//@ end

kernel void many_cases(global uint* out, global const uint* in) {
  global uint* result = out + get_global_id(0);
  uint x = in[get_global_id(0)];
  switch (x) {
    CASES64(0)
    CASES64(64)
  }
}
