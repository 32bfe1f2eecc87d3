//@ fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
//@ fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
//@ end

// `one` is 1, which the compiler cannot know.
kernel void print(int choice, int one) {
CALLS
}
