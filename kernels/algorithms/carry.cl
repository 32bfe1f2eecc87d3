uint factor = in[4 * ID], carry = 0;
for (INDEX i = 0; i < 4; i++) { //? !argument
for (INDEX i = 0; i < min(n, 4); i++) { //? argument
  uint limb = in[4 * ID + i];
  uint low = limb * factor + carry; //? !wide
  uint high = mul_hi(limb, factor) + (low < carry); //? !wide !mad-hi
  uint high = mad_hi(limb, factor, (uint)(low < carry)); //? mad-hi
  out[4 * ID + i] = low += limb; //? !wide
  carry = high + (low < limb); //? !wide
  ulong sum = (ulong)limb * factor + limb + carry; //? wide
  out[4 * ID + i] = (uint)sum; //? wide
  carry = sum >> 32; //? wide
}
