//@ function
void report(int number) {
  printf("<%d from a function>\n", number);
}
//@ named-format
constant char named_format[] = "<%d by name>\n";
//@ end

kernel void alone(global int* out, int choice, int number) {
  //@ value
  if (choice == 0) printf("<value %d>\n", number);
  //@ return-value
  if (choice == 1) *out = printf("<returning %d>\n", number);
  //@ long-run
  if (choice == 2) {
    for (int i = 1; i <= number; i++) printf("<call %d of %d>\n", i, number);
  }
  //@ order
  if (choice == 3) {
    printf("<%d", number);
    for (int i = 1; i <= 3; i++) printf(" then %d", number + i);
    printf("%s", ">\n");
  }
  //@ unfinished-line
  if (choice == 4) printf("<%d with no newline>", number);
  //@ excess-arguments
  if (choice == 5) {
    printf("<only %d>\n", number, *out = number + 1);
    printf("<and then %d>\n", number + 2);
  }
  //@ function
  if (choice == 6) report(number);
  //@ named-format
  if (choice == 7) printf(named_format, number);
  //@ pointer
  if (choice == 8) printf("%p and then <%d>\n", (global void*)out, number);
  //@ end
}

kernel void together(global int* out, int choice) {
  int me = get_global_id(0);
  int kept = me * 3 + 1;
  //@ mark
  if (choice == 0) printf("%c", '~');
  //@ branch
  if (choice == 1) {
    if (me % 4 == 1) printf("%c", '~');
    else printf("%c", '^');
  }
  //@ line
  if (choice == 2) printf("<item %d keeps %d>\n", me, kept);
  //@ barrier
  if (choice == 3) printf("%c", '~');
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (choice == 3) printf("%c", '^');
  //@ flood
  if (choice == 4) {
    for (int i = 0; i < out[me]; i++) printf("%v16hlx\n", (uint16)(0x80000000u + i));
  }
  //@ end
  out[me] = kept;
}
