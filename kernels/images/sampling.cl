//@ sample_2d sample_by_integers sample_by_constant sample_3d sample_newer
#define SAMPLING sampler_t sampler, global const float4* at, global float4* colors
//@ sample_by_constant
constant sampler_t tiling = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
//@ end

kernel void sample_2d(read_only image2d_t image, SAMPLING) {
  size_t me = get_global_id(0);
  colors[me] = read_imagef(image, sampler, at[me].xy);
}

kernel void sample_by_integers(read_only image2d_t image, SAMPLING) {
  size_t me = get_global_id(0);
  colors[me] = read_imagef(image, sampler, convert_int2(floor(at[me].xy)));
}

kernel void sample_by_constant(read_only image2d_t image, SAMPLING) {
  size_t me = get_global_id(0);
  colors[me] = read_imagef(image, tiling, at[me].xy);
}

kernel void sample_3d(read_only image3d_t image, SAMPLING) {
  size_t me = get_global_id(0);
  colors[me] = read_imagef(image, sampler, at[me]);
}

// The types that came with OpenCL 1.2. Each kernel costs a compilation of the driver's filters.
kernel void sample_newer(read_only image1d_t line, read_only image1d_array_t lines,
                         read_only image2d_array_t planes, SAMPLING, int choice) {
  size_t me = get_global_id(0);
  //@ case 1d
  colors[me] = read_imagef(line, sampler, at[me].x);
  //@ case 1d-array
  colors[me] = read_imagef(lines, sampler, at[me].xy);
  //@ case 2d-array
  colors[me] = read_imagef(planes, sampler, at[me]);
  //@ end
}
