INDEX me = get_local_id(0);
VALUE a = in[2 * ID], b = in[2 * ID + 1], c = in[ID], t; //? !shared-factor
VALUE a = in[2 * ID], b = in[2 * ID + 1], c = in[0], t; //? shared-factor
for (INDEX turn = 0; turn < 2 + n / 100; turn++) { //> repeated
t = a;
a = t + c * b, b = t - c * b; //? !fma !product
a = fma(c, b, t), b = fma(-c, b, t); //? fma
b *= c, a = t + b, b = t - b; //? product
tile[me] = a; //? exchanged
BARRIER;
a = tile[me ^ 1]; //? exchanged
BARRIER; //? exchanged repeated
} //< repeated
t = a;
a = t + c * b, b = t - c * b; //? !fma !product
a = fma(c, b, t), b = fma(-c, b, t); //? fma
b *= c, a = t + b, b = t - b; //? product
out[2 * ID] = a;
out[2 * ID + 1] = b;
