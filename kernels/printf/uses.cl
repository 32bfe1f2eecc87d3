//@ function
void report(int number) {
  printf("<%d from a function>\n", number);
}
//@ named-format
constant char named_format[] = "<%d by name>\n";
//@ end

kernel void alone(global int* out, int choice, int number) {
  //@ value
  if (CHOSEN) printf("<value %d>\n", number);
  //@ return-value
  if (CHOSEN) *out = printf("<returning %d>\n", number);
  //@ long-run
  if (CHOSEN) {
    for (int i = 1; i <= number; i++) printf("<call %d of %d>\n", i, number);
  }
  //@ order
  if (CHOSEN) {
    printf("<%d", number);
    for (int i = 1; i <= 3; i++) printf(" then %d", number + i);
    printf("%s", ">\n");
  }
  //@ unfinished-line
  if (CHOSEN) printf("<%d with no newline>", number);
  //@ excess-arguments
  if (CHOSEN) {
    printf("<only %d>\n", number, *out = number + 1);
    printf("<and then %d>\n", number + 2);
  }
  //@ function
  if (CHOSEN) report(number);
  //@ named-format
  if (CHOSEN) printf(named_format, number);
  //@ pointer
  if (CHOSEN) printf("%p and then <%d>\n", (global void*)out, number);
  //@ end
}

kernel void together(global int* out, int choice) {
  int me = get_global_id(0);
  int kept = me * 3 + 1;
  //@ mark
  if (CHOSEN) printf("%c", '~');
  //@ branch
  if (CHOSEN) {
    if (me % 4 == 1) printf("%c", '~');
    else printf("%c", '^');
  }
  //@ line
  if (CHOSEN) printf("<item %d keeps %d>\n", me, kept);
  //@ barrier
  if (CHOSEN) printf("%c", '~');
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (CHOSEN) printf("%c", '^');
  //@ flood
  if (CHOSEN) {
    for (int i = 0; i < out[me]; i++) printf("%v16hlx\n", (uint16)(0x80000000u + i));
  }
  //@ end
  out[me] = kept;
}
