// The order matters: the compiler meets a constant sampler before any sampler argument.
constant sampler_t to_edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void by_constant(read_only image2d_t image, global const float4* at, global float4* colors) {
  size_t me = get_global_id(0);
  colors[me] = read_imagef(image, to_edge, convert_int2(floor(at[me].xy)));
}

kernel void by_argument(read_only image2d_t image, sampler_t sampler, global const float4* at,
                        global float4* colors) {
  size_t me = get_global_id(0);
  colors[me] = read_imagef(image, sampler, convert_int2(floor(at[me].xy)));
}
