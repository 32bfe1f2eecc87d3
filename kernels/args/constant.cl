/*!
[config]
summary: several constant arguments can each be indexed at run time
spec: OpenCL_C#constant-or-constant
advice: Declare the tables global const.
trigger: constant-argument
[test]
kernel_name: look_up
global_size: 16
arg_out: 0 buffer uint[16] from 30000 step 40101
arg_in: 1 buffer uchar[16] from 0 step 1
arg_in: 2 buffer uint[16] from 0 step 100
arg_in: 3 buffer uint4[16] from 0 step 10000
!*/
kernel void look_up(global uint* out, constant uchar* bytes, constant uint* words,
                    constant uint4* vectors) {
  size_t i = get_global_id(0);
  out[i] = bytes[i] + words[i] + vectors[i].w;
}
