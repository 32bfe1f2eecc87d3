//@ paint_3d
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
//@ paint_1d paint_1d_array paint_2d_array paint_3d fetch_2d fetch_buffer
// There is a work-item for each pixel.
#define PIXELS global const int4* at, global float4* colors
#define ME get_global_id(0)
//@ end

kernel void paint_1d(write_only image1d_t image, PIXELS) {
  write_imagef(image, at[ME].x, colors[ME]);
}

kernel void paint_1d_array(write_only image1d_array_t image, PIXELS) {
  write_imagef(image, at[ME].xy, colors[ME]);
}

kernel void paint_2d_array(write_only image2d_array_t image, PIXELS) {
  write_imagef(image, at[ME], colors[ME]);
}

kernel void paint_3d(write_only image3d_t image, PIXELS) {
  write_imagef(image, at[ME], colors[ME]);
}

kernel void fetch_2d(read_only image2d_t image, PIXELS) {
  colors[ME] = read_imagef(image, at[ME].xy);
}

kernel void fetch_buffer(read_only image1d_buffer_t image, PIXELS) {
  colors[ME] = read_imagef(image, at[ME].x);
}

kernel void measure_2d(read_only image2d_t image, global int* out) {
  out[0] = get_image_width(image);
  out[1] = get_image_height(image);
  out[2] = get_image_dim(image).y;
  out[3] = get_image_channel_order(image) == CLK_RGBA;
  out[4] = get_image_channel_data_type(image) == CLK_UNORM_INT8;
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
