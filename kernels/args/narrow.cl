/*!
[config]
summary: chars and shorts arrive with their value and sign
spec: OpenCL_API#clSetKernelArg
advice: Pass them as int.
trigger: narrow-argument
[test]
kernel_name: widen
arg_out: 0 buffer int[6] -5 250 -300 65000 -70000 129
arg_in: 1 char -5
arg_in: 2 uchar 250
arg_in: 3 short -300
arg_in: 4 ushort 65000
arg_in: 5 int -70000
arg_in: 6 uchar 129
!*/
kernel void widen(global int* out, char c, uchar uc, short s, ushort us, int i, uchar last) {
  out[0] = c;
  out[1] = uc;
  out[2] = s;
  out[3] = us;
  out[4] = i;
  out[5] = last;
}
