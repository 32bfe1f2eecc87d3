// Each work-item inverts its own pixel three times, and so has to see what it wrote.
kernel void invert(read_write image2d_t image, global const int4* at) {
  int2 here = at[get_global_id(0)].xy;
  for (int i = 0; i < 3; ++i) {
    write_imagef(image, here, 1.0f - read_imagef(image, here));
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  }
}
