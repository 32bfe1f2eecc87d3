//@ load_f load_i load_ui store_f store_i store_ui
// One work-item for each pixel of an image that is four pixels wide.
#define HERE (int2)((int)get_global_id(0) % 4, (int)get_global_id(0) / 4)
//@ load_f load_i load_ui
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
//@ end

kernel void load_f(read_only image2d_t image, global float4* colors) {
  colors[get_global_id(0)] = read_imagef(image, exact, HERE);
}

kernel void load_i(read_only image2d_t image, global int4* colors) {
  colors[get_global_id(0)] = read_imagei(image, exact, HERE);
}

kernel void load_ui(read_only image2d_t image, global uint4* colors) {
  colors[get_global_id(0)] = read_imageui(image, exact, HERE);
}

kernel void store_f(write_only image2d_t image, global const float4* colors) {
  write_imagef(image, HERE, colors[get_global_id(0)]);
}

kernel void store_i(write_only image2d_t image, global const int4* colors) {
  write_imagei(image, HERE, colors[get_global_id(0)]);
}

kernel void store_ui(write_only image2d_t image, global const uint4* colors) {
  write_imageui(image, HERE, colors[get_global_id(0)]);
}
