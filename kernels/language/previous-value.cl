/*!
[config]
summary: after a loop, a copy that was made in it holds the value before the last change
spec: OpenCL_C#operators
advice: Store the copy to memory inside the loop.
trigger: vector-changed-in-loop
impact: rare

[test]
kernel_name: previous_value
arg_out: 0 buffer float16[1] repeat -10
arg_in:  1 buffer float16[1] repeat -10
!*/
kernel void previous_value(global float16* out, global const float16* in) {
  float16 previous = 0.0f;
  float16 value = in[0];
  uint turns = 0;
  do {
    previous = value;
    value *= 0.25f;
  } while (++turns < get_global_id(0));
  out[0] = previous;
}
