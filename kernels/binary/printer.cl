// Compiled twice, with different values of NAME and FORMAT.
kernel void NAME(int x) {
  printf("FORMAT\n", x, "NAME");
}
