/* An OpenCL.dll that crashes as Windows programs do. A driver under Wine dies of a signal instead. */
__declspec(dllexport) int clGetPlatformIDs(unsigned room, void** platforms, unsigned* count) {
  (void)room, (void)platforms, (void)count;
  return *(volatile int*)0;
}
