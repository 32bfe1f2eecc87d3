//@ last_entry
constant int table[] = {NUMBERS};
//@ end

kernel void last_entry(global int* out) {
  *out = table[1999];
}
