kernel void divide_and_root(global const float* x, global const float* y, global float* quotient,
                            global float* root) {
  size_t i = get_global_id(0);
  quotient[i] = x[i] / y[i];
  root[i] = sqrt(x[i]);
}
