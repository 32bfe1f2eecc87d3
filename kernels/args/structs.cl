//@ padded modified to_function to_kernel
typedef struct {
  uchar a;
  uint b;
  ushort c;
  float d;
} Padded;
//@ to_function
uint by_value(Padded copy) {
  return copy.b;
}

uint by_address(const Padded* original) {
  return original->c;
}
//@ end

kernel void padded(global uint* out, Padded s, uchar after) {
  out[0] = s.a;
  out[1] = s.b;
  out[2] = s.c;
  out[3] = as_uint(s.d);
  out[4] = after;
}

kernel void to_function(global uint* out, Padded s) {
  out[0] = by_value(s);
  out[1] = by_address(&s);
}

kernel void to_kernel(global uint* out, Padded s, uchar after) {
  padded(out, s, after);
}

kernel void modified(global uint* out, Padded s) {
  s.b += get_global_id(0) + 1;
  out[get_global_id(0)] = s.b;
}

//@ in_registers
typedef struct { uchar a; } OneByte;
typedef struct { uchar a, b, c; } ThreeBytes;
typedef struct { float a, b; } TwoFloats;
typedef struct { uint a; float b, c; } Mixed;
//@ end

kernel void in_registers(global uint* out, OneByte p, ThreeBytes q, TwoFloats r, Mixed s) {
  out[0] = p.a;
  out[1] = q.a;
  out[2] = q.c;
  out[3] = as_uint(r.a);
  out[4] = as_uint(r.b);
  out[5] = s.a;
  out[6] = as_uint(s.c);
}

//@ with_tail
typedef struct {
  uint a;
  uchar b;
} WithTail;
//@ end

kernel void with_tail(global uint* out, WithTail s, uchar after) {
  out[0] = s.a;
  out[1] = s.b;
  out[2] = after;
}

//@ wide
typedef struct {
  uchar a;
  ulong b;
} Wide;
//@ end

kernel void wide(global uint* out, uchar before, Wide s) {
  out[0] = before;
  out[1] = s.a;
  out[2] = s.b;
  out[3] = s.b >> 32;
}

//@ nested
typedef struct {
  uchar a;
  struct { uint b; uchar c; } inner;
  uchar d;
} Nested;
//@ end

kernel void nested(global uint* out, Nested s) {
  out[0] = s.a;
  out[1] = s.inner.b;
  out[2] = s.inner.c;
  out[3] = s.d;
}

//@ with_vectors
typedef struct {
  uchar a;
  float4 b;
  uchar3 c;
  uchar d;
  uint3 e;
} WithVectors;
//@ end

kernel void with_vectors(global uint* out, uchar before, WithVectors s) {
  out[0] = before;
  out[1] = s.a;
  out[2] = as_uint(s.b.x);
  out[3] = as_uint(s.b.w);
  out[4] = s.c.z;
  out[5] = s.d;
  out[6] = s.e.z;
}

//@ packed
typedef struct __attribute__((packed)) {
  uchar a;
  uint b;
  ushort c;
} Packed;
//@ end

kernel void packed(global uint* out, Packed s, uchar after) {
  out[0] = s.a;
  out[1] = s.b;
  out[2] = s.c;
  out[3] = after;
}

//@ aligned
typedef struct {
  uchar a;
  uint b __attribute__((aligned(32)));
} Aligned;
//@ end

kernel void aligned(global uint* out, uchar before, Aligned s, uchar after) {
  out[0] = before;
  out[1] = s.a;
  out[2] = s.b;
  out[3] = after;
}

//@ overlaid
typedef union {
  uchar byte;
  struct { ushort low, high; uint next; } halves;
  uint word;
} Overlaid;
//@ end

kernel void overlaid(global uint* out, Overlaid u) {
  out[0] = u.byte;
  out[1] = u.halves.high;
  out[2] = u.halves.next;
  out[3] = u.word;
}

//@ with_array indexed
typedef struct {
  uint count;
  uint items[40];
} WithArray;
//@ end

kernel void with_array(global uint* out, WithArray s) {
  out[0] = s.count;
  out[1] = s.items[0];
  out[2] = s.items[17];
  out[3] = s.items[39];
}

kernel void indexed(global uint* out, WithArray s) {
  out[get_global_id(0)] = s.items[get_global_id(0)];
}
