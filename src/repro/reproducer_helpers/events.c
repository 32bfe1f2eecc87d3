/* Helpers for the reproducers of probes that wait, time something, or have callbacks. */

//@ nap_for
static void nap_for(long milliseconds) {
  nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

//@ record_call
/* A record holds the number of calls, and what they were told. */
static void record_call(volatile cl_int* record, cl_int kept, cl_int added) {
  record[1] = record[1] * kept + added;
  record[0]++;
}

//@ record_status
static void CL_CALLBACK record_status(cl_event event, cl_int status, void* record) {
  record_call(record, 0, status);
}

//@ give_objects
static void* given[3];
static void give_objects(void* first, void* second, void* third) {
  given[0] = first, given[1] = second, given[2] = third;
}

//@ release_own_event
static void CL_CALLBACK release_own_event(cl_event event, cl_int status, void* record) {
  record_call(record, 0, clReleaseEvent(event));
}

//@ release_given_buffer
static void CL_CALLBACK release_given_buffer(cl_event event, cl_int status, void* record) {
  record_call(record, 0, clReleaseMemObject(given[0]));
}

//@ open_given_gate
static void CL_CALLBACK open_given_gate(cl_event event, cl_int status, void* record) {
  status = clSetUserEventStatus(given[0], CL_COMPLETE);
  record_call(record, 0, status ? status : clReleaseEvent(given[0]));
}

//@ copy_given_buffer
static void CL_CALLBACK copy_given_buffer(cl_event event, cl_int status, void* record) {
  status = clEnqueueCopyBuffer(given[0], given[1], given[2], 0, 0, 64, 0, NULL, NULL);
  record_call(record, 0, status ? status : clFlush(given[0]));
}

//@ record_one
static void CL_CALLBACK record_one(cl_mem buffer, void* record) { record_call(record, 10, 1); }

//@ record_two
static void CL_CALLBACK record_two(cl_mem buffer, void* record) { record_call(record, 10, 2); }

//@ record_context
static void CL_CALLBACK record_context(cl_context old, void* record) { record_call(record, 10, 1); }

//@ print_text
static void CL_CALLBACK print_text(const char* text, size_t length, size_t complete, void* data) {
  fwrite(text, 1, length, stdout);
}

//@ await_record
static void await_record(volatile cl_int* record, int calls) {
  for (int naps = 0; naps < 600 && record[0] < calls; naps++) nap_for(5);
}

//@ poll_event
static void poll_event(cl_event event) {
  for (int naps = 0; naps < 600; naps++) {
    cl_int status;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    if (status <= CL_COMPLETE) return;
    nap_for(5);
  }
}

//@ host_nanoseconds
static cl_ulong host_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (cl_ulong)now.tv_sec * 1000000000 + now.tv_nsec;
}

//@ cpu_milliseconds_since
static cl_ulong cpu_milliseconds_since(cl_ulong start) {
  return (cl_ulong)(1000.0 * clock() / CLOCKS_PER_SEC) - start;
}

//@ percent_of_host_time
/* The device's span against the nearest that the host's readings around its two ends allow. */
static double percent_of_host_time(cl_ulong first, cl_ulong second, cl_ulong before_first,
                                   cl_ulong after_first, cl_ulong before_second,
                                   cl_ulong after_second) {
  double span = (double)(cl_long)(second - first);
  double least = (double)(before_second - after_first), most = (double)(after_second - before_first);
  return 100 * span / (span < least ? least : span > most ? most : span);
}

//@ sleeping_kernel
static void CL_CALLBACK sleeping_kernel(void* milliseconds) { nap_for(*(cl_uint*)milliseconds); }

//@ scaling_kernel
static void CL_CALLBACK scaling_kernel(void* arguments) {
  cl_uint* words = *(cl_uint**)arguments;
  for (int i = 0; i < 16; i++) words[i] = words[i] * 3 + 1;
}
