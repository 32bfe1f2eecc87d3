//@ cl_khr_byte_addressable_store
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable

// Neighbouring work-items share each word, and every fourth element stays as it was.
kernel void narrow_stores(global uchar* bytes, global ushort* pairs) {
  size_t i = get_global_id(0);
  if (i % 4 == 3) return;
  bytes[i] = i;
  pairs[i] = i * 300;
}

//@ cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void fp64(global int* out, int x) {
  double big = x * 0x1p40;
  out[0] = (big + 3.0) - big;
  out[1] = sqrt(big * big) / 0x1p40;
  out[2] = DBL_MANT_DIG;
}

kernel void fp64_wide_vectors(global int* out, int x) {
  double16 lanes = (double16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * (double)x;
  out[0] = convert_int16(fabs(-lanes)).sf;
  out[1] = fmax(lanes, (double16)45).s6;
  out[2] = all(lanes + 1.0 > lanes);
}

//@ cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void fp16(global int* out, int x) {
  half h = x;
  out[0] = h * h + (half)2;
  out[1] = as_ushort(h);
}

kernel void fp16_wide_vectors(global int* out, int x) {
  half16 lanes = (half16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * (half)x;
  out[0] = convert_int16(fabs(-lanes)).sf;
  out[1] = fmax(lanes, (half16)45).s6;
  out[2] = all(lanes + (half)1 > lanes);
}

//@ cl_khr_extended_bit_ops
kernel void extended_bit_ops(global int* out, int x) {
  out[0] = bitfield_insert(0xFFF, x, 4, 4);
  out[1] = bitfield_extract_signed(x, 0, 3);
  out[2] = bitfield_extract_unsigned(x, 1, 2);
  out[3] = bit_reverse((uchar)x);
  out[4] = bit_reverse((ushort4)((ushort)x)).w;
}

//@ cl_khr_integer_dot_product
kernel void integer_dot_product(global int* out, int x) {
  uint packed = x * 0x01010101;
  out[0] = dot_4x8packed_uu_uint(packed, 0x010203FFu);
  out[1] = dot_4x8packed_ss_int(packed, 0x010203FFu);
  out[2] = dot_4x8packed_su_int(0x010203FFu, packed);
  out[3] = dot_acc_sat_4x8packed_ss_int(packed, packed, INT_MAX - 1);
}

kernel void integer_dot_product_vectors(global int* out, int x) {
  out[0] = dot((uchar4)((uchar)x), (uchar4)(1, 2, 3, 255));
  out[1] = dot((uchar4)((uchar)x), (char4)(1, 2, 3, -1));
  out[2] = dot_acc_sat((char4)((char)x), (char4)(-1), INT_MIN + 1);
}

//@ cl_khr_kernel_clock
// Each of the three clocks is optional, and may read anything.
kernel void kernel_clock(global int* out, int x) {
#if defined(__opencl_c_kernel_clock_scope_device)
  volatile ulong now = clock_read_device();
#elif defined(__opencl_c_kernel_clock_scope_work_group)
  volatile ulong now = clock_read_work_group();
#else
  volatile ulong now = clock_read_sub_group();
#endif
  out[0] = x;
}

//@ cl_khr_extended_async_copies
kernel void extended_async_copies(global int* out, int x) {
  local int rows[6];
  for (int i = 0; i < 6; i++) rows[i] = x + i;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy_2D2D(out, 0, rows, 1, sizeof(int), 2, 2, 3, 2, 0);
  wait_group_events(1, &copied);
}

//@ cl_amd_media_ops
#pragma OPENCL EXTENSION cl_amd_media_ops : enable

kernel void amd_media_ops(global int* out, int x) {
  out[0] = amd_bitalign((uint)x, 0x30u, 4u);
  out[1] = amd_bytealign((uint)x, 0x300u, 1u);
}
//@ end
