/*!
[config]
name: Mirror an image from left to right
need_image_support: true
kernel_name: mirror
dimensions: 2
global_size: 2 2 0

[test]
name: four pixels
arg_in:  0 image uchar4  1  2  3  4   5  6  7  8 \
                         9 10 11 12  13 14 15 16 \
           image_type 2d image_width 2 image_height 2 \
           image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in:  1 sampler normalized_coords 0 addressing_mode CLAMP_TO_EDGE filter_mode NEAREST
arg_out: 2 image uchar4  5  6  7  8   1  2  3  4 \
                        13 14 15 16   9 10 11 12 \
           image_type 2d image_width 2 image_height 2 \
           image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
!*/

kernel void mirror(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
  const int2 here = (int2)(get_global_id(0), get_global_id(1));
  const int2 there = (int2)(get_image_width(from) - 1 - here.x, here.y);
  write_imageui(to, here, read_imageui(from, sampler, there));
}
