//@ pasting
#define JOIN(first, second) first##second
#define QUOTE(words) #words
//@ end

// An undefined macro is reported as -1.
kernel void report(global int* out) {
  //@ device-version
#ifdef __OPENCL_VERSION__
  out[0] = __OPENCL_VERSION__;
#else
  out[0] = -1;
#endif
  //@ endian
#ifdef __ENDIAN_LITTLE__
  out[1] = __ENDIAN_LITTLE__;
#else
  out[1] = -1;
#endif
  //@ image-support
#ifdef __IMAGE_SUPPORT__
  out[2] = __IMAGE_SUPPORT__;
#else
  out[2] = -1;
#endif
  //@ embedded-profile
#ifdef __EMBEDDED_PROFILE__
  out[3] = __EMBEDDED_PROFILE__;
#else
  out[3] = -1;
#endif
  //@ strict-math
#ifdef __FAST_RELAXED_MATH__
  out[4] = __FAST_RELAXED_MATH__;
#else
  out[4] = -1;
#endif
  //@ version-names
  out[5] = CL_VERSION_1_0 * 1000 + CL_VERSION_1_1;
  //@ func
  out[6] = sizeof(__func__);
  //@ pasting
  out[7] = JOIN(12, 00) + sizeof(QUOTE(a + b));
  //@ line
#line 700 "renamed.cl"
  out[8] = __LINE__ + sizeof(__FILE__);
  //@ end
}
