//@ polynomial
float step_of(float sum, float x, float coefficient) {
  return sum * x + coefficient;
}
//@ end

// Small whole numbers give exact results, however freely the compiler rearranges this.
kernel void polynomial(global const float* in, global float* out, int degree) {
  size_t i = get_global_id(0);
  float sum = 1.0f;
  for (int power = 0; power < degree; power++) sum = step_of(sum, in[i], 2.0f);
  out[i] = sum;
}

kernel void relaxed_macro(global int* out) {
#ifdef __FAST_RELAXED_MATH__
  *out = __FAST_RELAXED_MATH__;
#else
  *out = -1;
#endif
}
