/*!
[config]
summary: an id that is cast to int can go below zero
spec: OpenCL_C#work-item-functions
advice: Compare before subtracting, in unsigned arithmetic.
trigger: cast-to-int
[test]
kernel_name: signed_distance
global_size: 48
arg_out: 0 buffer int[48] -10 -10 -9 -9 -8 -8 -7 -7 -6 -6 -5 -5 -4 -4 -3 -3 -2 -2 -1 -1 0 \
  0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26
arg_in: 1 int 21
!*/
kernel void signed_distance(global int* out, int centre) {
  int distance = (int)get_global_id(0) - centre;
  out[get_global_id(0)] = distance < 0 ? distance / 2 : distance;
}
