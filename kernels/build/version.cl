// Before 1.2, OpenCL C had no macro for the version in use.
kernel void report(global int* out) {
#if defined(__OPENCL_C_VERSION__)
  *out = __OPENCL_C_VERSION__;
#elif defined(CL_VERSION_1_1)
  *out = 110;
#else
  *out = 100;
#endif
}
