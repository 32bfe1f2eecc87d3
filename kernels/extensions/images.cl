kernel void core_images(read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {
  write_imagef(to, (int2)(0), read_imagef(from, sampler, (int2)(0)));
}

//@ cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void image_writes_3d(write_only image3d_t image, int x) {
  write_imagef(image, (int4)(x), (float4)(0.5f));
  write_imagei(image, (int4)(x + 1), (int4)(x));
  write_imageui(image, (int4)(x + 2), (uint4)(x));
}

//@ cl_khr_depth_images
#pragma OPENCL EXTENSION cl_khr_depth_images : enable

kernel void depth_images(read_only image2d_depth_t from, write_only image2d_array_depth_t to) {
  write_imagef(to, (int4)(get_image_width(from)), read_imagef(from, (int2)(0)));
}

//@ cl_khr_mipmap_image
#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable

kernel void mipmap_image(read_only image2d_t image, global float4* out) {
  const sampler_t sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  *out = read_imagef(image, sampler, (float2)(0.5f), (float)get_image_num_mip_levels(image));
}
//@ end
