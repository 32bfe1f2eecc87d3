//@ callee
void print_second(int number) {
  printf("<second %s %d>\n", "object", number);
}
//@ caller
void print_second(int number);

kernel void print_both(int number) {
  printf("<%d in the %s>\n", number, "first");
  print_second(number + 1);
}
//@ end
