//@ count_build
static void CL_CALLBACK count_build(cl_program program, void* calls) {
  (void)program;
  ++*(volatile cl_int*)calls;
}

//@ await_build_callback
static void await_build_callback(volatile cl_int* calls) {
  const struct timespec millisecond = {0, 1000000};
  for (int i = 0; i < 2000 && *calls == 0; i++) nanosleep(&millisecond, NULL);
}
