kernel void hello(int number) {
  printf("<%s %d>\n", "hello", number);
}
