// The chars leave each vector to find its own alignment.
kernel void take_TYPE(global TYPE* out, char pad1, TYPE16 v16, TYPE8 v8, char pad2, TYPE4 v4,
                      TYPE2 v2, char pad3, TYPE3 v3, char pad4, TYPE scalar) {
  *(global TYPE16*)out = v16;
  *(global TYPE8*)(out + 16) = v8;
  *(global TYPE4*)(out + 24) = v4;
  *(global TYPE2*)(out + 28) = v2;
  out[30] = v3.x;
  out[31] = v3.y;
  out[32] = v3.z;
  out[33] = scalar;
  out[34] = pad1 + pad2 + pad3 + pad4;
}
