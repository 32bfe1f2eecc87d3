//@ function
void report(int number) {
  printf("<%d from a function>\n", number);
}
//@ named-format
constant char named_format[] = "<%d by name>\n";
//@ end

kernel void alone(global int* out, int choice, int number) {
  //@ case value
  printf("<value %d>\n", number);
  //@ case return-value
  *out = printf("<returning %d>\n", number);
  //@ case long-run
  for (int i = 1; i <= number; i++) printf("<call %d of %d>\n", i, number);
  //@ case order
  printf("<%d", number);
  for (int i = 1; i <= 3; i++) printf(" then %d", number + i);
  printf("%s", ">\n");
  //@ case unfinished-line
  printf("<%d with no newline>", number);
  //@ case excess-arguments
  printf("<only %d>\n", number, *out = number + 1);
  printf("<and then %d>\n", number + 2);
  //@ case function
  report(number);
  //@ case named-format
  printf(named_format, number);
  //@ case pointer
  printf("%p and then <%d>\n", (global void*)out, number);
  //@ end
}

kernel void together(global int* out, int choice) {
  int me = get_global_id(0);
  int kept = me * 3 + 1;
  //@ case mark
  printf("%c", '~');
  //@ case branch
  if (me % 4 == 1) printf("%c", '~');
  else printf("%c", '^');
  //@ case line
  printf("<item %d keeps %d>\n", me, kept);
  //@ case barrier
  printf("%c", '~');
  //@ barrier
  barrier(CLK_GLOBAL_MEM_FENCE);
  //@ case barrier
  printf("%c", '^');
  //@ case flood
  for (int i = 0; i < out[me]; i++) printf("%v16hlx\n", (uint16)(0x80000000u + i));
  //@ end
  out[me] = kept;
}
