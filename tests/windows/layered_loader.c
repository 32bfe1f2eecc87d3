/* A loader that knows of layers, and finds no platform. */
__declspec(dllexport) const char* variable = "OPENCL_LAYERS";

__declspec(dllexport) int clGetPlatformIDs(unsigned room, void* platforms, unsigned* number) {
  *number = 0;
  return 0;
}
