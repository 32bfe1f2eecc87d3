/* A driver that only counts its platforms. Build it with -DPLATFORMS=<an expression>. */
static int count(unsigned room, void* platforms, unsigned* number) {
  *number = PLATFORMS;
  return 0;
}

__declspec(dllexport) void* clGetExtensionFunctionAddress(const char* name) { return (void*)count; }
