#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
//@ double
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
//@ half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
//@ end
