/*!
[config]
summary: a short that is cut to a char can be chosen by the value of another char
spec: OpenCL_C#operators
advice: Choose between two ints, and convert the result.
trigger: cast-to-char
impact: rare

[test]
kernel_name: chosen_char
global_size: 2
local_size: 2
arg_out: 0 buffer char[2] repeat 2
arg_in:  1 buffer char[2] 1 2
arg_in:  2 buffer short[2] 1 2
!*/
kernel void chosen_char(global char* out, global const char* flags, global const short* in) {
  short value = in[1];
  out[get_global_id(0)] = flags[1] != 1 ? (char)value : 1;
}
