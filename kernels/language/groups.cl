// Neighbouring work-items store to neighbouring bytes of one word.
kernel void narrow_global(global const uint* in, global uchar* bytes, global ushort* shorts) {
  size_t i = get_global_id(0);
  if (i % 5 == 4) return;
  bytes[i] = in[i];
  shorts[i] = in[i];
}

kernel void narrow_local(global const uint* in, global uchar* bytes, global ushort* shorts) {
  local uchar local_bytes[16];
  local ushort local_shorts[16];
  size_t i = get_global_id(0), me = get_local_id(0), opposite = get_local_size(0) - 1 - me;
  local_bytes[opposite] = in[i - me + opposite];
  local_shorts[opposite] = in[i - me + opposite];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i % 5 == 4) return;
  bytes[i] = local_bytes[me];
  shorts[i] = local_shorts[me];
}

//@ gather scatter
// Copies `count` elements of `size` bytes. A stride of 1 takes the plain function.
#define COPY_AS(T, to_space, from_space)                                                            \
  if (size == sizeof(T) && stride == 1) {                                                           \
    copied = async_work_group_copy((to_space T*)to, (from_space T*)from, count, 0);                 \
  } else if (size == sizeof(T)) {                                                                   \
    copied = async_work_group_strided_copy((to_space T*)to, (from_space T*)from, count, stride, 0); \
  }
#define COPY(to_space, from_space)      \
  COPY_AS(uchar, to_space, from_space)  \
  COPY_AS(short, to_space, from_space)  \
  COPY_AS(float, to_space, from_space)  \
  COPY_AS(short3, to_space, from_space) \
  COPY_AS(int4, to_space, from_space)   \
  COPY_AS(uint16, to_space, from_space)
//@ end

kernel void gather(global uchar* from, global uchar* out, local uint16* to, uint size, uint count,
                   uint stride) {
  // So that what an earlier launch left cannot pass for the copy.
  for (size_t i = get_local_id(0); i < count; i += get_local_size(0)) to[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied;
  COPY(local, global)
  wait_group_events(1, &copied);
  for (size_t i = get_local_id(0); i < count * size; i += get_local_size(0)) {
    out[i] = ((local uchar*)to)[i];
  }
}

kernel void scatter(global uchar* in, global uchar* to, local uint16* from, uint size, uint count,
                    uint stride) {
  // Zeros follow, for a copy that wrongly strides through its source too.
  for (size_t i = get_local_id(0); i < count * size * stride; i += get_local_size(0)) {
    ((local uchar*)from)[i] = i < count * size ? in[i] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied;
  COPY(global, local)
  wait_group_events(1, &copied);
}

// Each group fetches three rows of its own: two on one event, and the third on another.
kernel void add_rows(global const uint* in, global uint* out) {
  local uint rows[3][16];
  size_t me = get_local_id(0), width = get_local_size(0), pitch = get_global_size(0);
  global const uint* first = in + get_group_id(0) * width;
  event_t copies[2];
  prefetch(first, width);
  copies[0] = async_work_group_copy(rows[0], first, width, 0);
  copies[0] = async_work_group_copy(rows[1], first + pitch, width, copies[0]);
  copies[1] = async_work_group_copy(rows[2], first + 2 * pitch, width, 0);
  wait_group_events(2, copies);
  out[get_global_id(0)] = rows[0][me] + 10 * rows[1][me] + 100 * rows[2][me];
}
