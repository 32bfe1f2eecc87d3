#define SAMPLING sampler_t sampler, global const float4* at, global float4* colors
#define ME get_global_id(0)

kernel void sample_2d(read_only image2d_t image, SAMPLING) {
  colors[ME] = read_imagef(image, sampler, at[ME].xy);
}

kernel void sample_by_integers(read_only image2d_t image, SAMPLING) {
  colors[ME] = read_imagef(image, sampler, convert_int2(floor(at[ME].xy)));
}

//@ sample_by_constant
constant sampler_t tiling = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
//@ end
kernel void sample_by_constant(read_only image2d_t image, SAMPLING) {
  colors[ME] = read_imagef(image, tiling, at[ME].xy);
}

kernel void measure_2d(read_only image2d_t image, global int* out) {
  out[0] = get_image_width(image);
  out[1] = get_image_height(image);
  out[2] = get_image_dim(image).y;
  out[3] = get_image_channel_order(image) == CLK_RGBA;
  out[4] = get_image_channel_data_type(image) == CLK_UNORM_INT8;
}
