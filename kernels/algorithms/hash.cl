VALUE w[8];
for (INDEX i = 0; i < 8; i++) w[i] = in[ID] * (VALUE)(2 * i + 1);
VALUE a = 0x243F6A88, b = w[1], c = w[2];
for (INDEX i = 0; i < BOUND; i++) {
  VALUE x = ((a & b) | (~a & c)) + w[i % 8], turn = i % 31 + 1; //? !built-ins
  VALUE x = bitselect(c, b, a) + w[i % 8], turn = i % 31 + 1; //? built-ins
  c = b;
  b = a;
  a += x << turn | x >> (8 * sizeof x - turn); //? !built-ins
  a += rotate(x, turn); //? built-ins
  w[(i + 3) % 8] ^= a;
}
out[ID] = a;
