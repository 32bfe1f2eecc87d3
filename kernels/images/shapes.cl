// The other types of image. Those that paint have a work-item for each pixel.
//@ paint_3d
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
//@ end
#define SAMPLING sampler_t sampler, global const float4* at, global float4* colors
#define PAINTING global const int4* at, global const float4* colors
#define ME get_global_id(0)

kernel void sample_1d(read_only image1d_t image, SAMPLING) {
  colors[ME] = read_imagef(image, sampler, at[ME].x);
}

kernel void sample_1d_array(read_only image1d_array_t image, SAMPLING) {
  colors[ME] = read_imagef(image, sampler, at[ME].xy);
}

kernel void sample_2d_array(read_only image2d_array_t image, SAMPLING) {
  colors[ME] = read_imagef(image, sampler, at[ME]);
}

kernel void sample_3d(read_only image3d_t image, SAMPLING) {
  colors[ME] = read_imagef(image, sampler, at[ME]);
}

kernel void paint_1d(write_only image1d_t image, PAINTING) {
  write_imagef(image, at[ME].x, colors[ME]);
}

kernel void paint_1d_array(write_only image1d_array_t image, PAINTING) {
  write_imagef(image, at[ME].xy, colors[ME]);
}

kernel void paint_2d_array(write_only image2d_array_t image, PAINTING) {
  write_imagef(image, at[ME], colors[ME]);
}

kernel void paint_3d(write_only image3d_t image, PAINTING) {
  write_imagef(image, at[ME], colors[ME]);
}

kernel void measure_others(read_only image1d_array_t rows, read_only image2d_array_t planes,
                           read_only image3d_t volume, global int* out) {
  out[0] = get_image_width(rows);
  out[1] = get_image_array_size(rows);
  out[2] = get_image_height(planes);
  out[3] = get_image_array_size(planes);
  out[4] = get_image_depth(volume);
  out[5] = get_image_dim(volume).y;
}

kernel void fetch_2d(read_only image2d_t image, global const int4* at, global float4* colors) {
  colors[ME] = read_imagef(image, at[ME].xy);
}

kernel void fetch_buffer(read_only image1d_buffer_t image, global const int4* at,
                         global float4* colors) {
  colors[ME] = read_imagef(image, at[ME].x);
}
