kernel void optional(global uint* out, global const uint* in_global, constant uint* in_constant) {
  out[0] = in_global ? *in_global : 1;
  out[1] = in_constant ? *in_constant : 2;
}

kernel void overwrite(global uint* out, global uint* one, global uint* other) {
  *one = 1;
  *other = 2;
  *out = *one;
}

// Fills every array before it reads any, so that an overlap shows.
kernel void share(global uint* out, volatile local uchar* bytes, volatile local uint* words,
                  uint count, uint own_count) {
  volatile local uint own[4];
  for (uint i = 0; i < count; i++) bytes[i] = i;
  for (uint i = 0; i < count; i++) words[i] = 1000 + i;
  for (uint i = 0; i < own_count; i++) own[i] = 5000;
  for (uint i = 0; i < count; i++) out[i] = bytes[i] + words[i] + (i < own_count ? own[i] : 5000);
}

// The mask comes from the host, or the compiler would assume the answer.
kernel void locate(global uint* out, local uchar* odd, local uint4* vectors, local uchar* odd_again,
                   local uint16* wide_vectors, uint mask) {
  out[0] = (size_t)vectors & mask >> 2;
  out[1] = (size_t)wide_vectors & mask;
}

kernel void maybe_share(global uint* out, local uint* unused, uint value) {
  *out = value;
}
