//@ numbered required_line required_box hinted_size hinted_type
// In a range of two groups of x by y by z in each dimension, every work-item stores its own number,
// as it follows from its group and local ids.
#define FLAT(id) ((id(2) * 2 * y + id(1)) * 2 * x + id(0))
#define REBUILT(d) (get_group_id(d) * (d == 0 ? x : d == 1 ? y : z) + get_local_id(d))
#define NUMBER_SELF out[FLAT(get_global_id)] = FLAT(REBUILT)
//@ end

kernel void numbered(global uint* out, uint x, uint y, uint z) {
  NUMBER_SELF;
}

kernel __attribute__((reqd_work_group_size(6, 1, 1)))
void required_line(global uint* out, uint x, uint y, uint z) {
  NUMBER_SELF;
}

kernel __attribute__((reqd_work_group_size(1, 3, 2)))
void required_box(global uint* out, uint x, uint y, uint z) {
  NUMBER_SELF;
}

kernel __attribute__((work_group_size_hint(4, 1, 1)))
void hinted_size(global uint* out, uint x, uint y, uint z) {
  NUMBER_SELF;
}

kernel __attribute__((vec_type_hint(float4)))
void hinted_type(global uint* out, uint x, uint y, uint z) {
  NUMBER_SELF;
}

kernel void trivial(global uint* out) {
  out[get_global_id(0)] = 1;
}

kernel void own_size(global uint* out) {
  if (get_global_id(0) == 0) *out = get_local_size(0);
}

// Keeps 96 numbers alive from one round to the next.
kernel void many_registers(global uint* out, global const uint16* in, uint rounds) {
  uint id = get_global_id(0);
  uint16 a = in[0] + id, b = in[1] + id, c = in[2] + id;
  uint16 d = in[3] + id, e = in[4] + id, f = in[5] + id;
  for (uint i = 0; i < rounds; i++) {
    a += b;
    b += c;
    c += d;
    d += e;
    e += f;
    f += a;
  }
  union {
    uint16 all;
    uint each[16];
  } sums = {a + b + c + d + e + f};
  out[id] = sums.each[rounds % 16];
}
