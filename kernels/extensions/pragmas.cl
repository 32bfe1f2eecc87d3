//@ disable-all
#pragma OPENCL EXTENSION all : disable
//@ unknown
#pragma OPENCL EXTENSION cl_khr_no_such_extension : enable
//@ end

kernel void report(global int* out) {
  *out = 42;
}
