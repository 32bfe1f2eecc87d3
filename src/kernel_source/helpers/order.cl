/* Gives work-items and groups their ids in another order.
   Names end in an underscore, so that no -D option of the program replaces one. */

/* CLPROBE_ITEMS is an Order::Items: 0 keeps the order, 1 reverses it, and 2 also scatters it. */
__attribute__((always_inline))
size_t clprobe_reordered_item(void) {
  const size_t items_ = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const size_t item_ = get_local_id(0) +
                      get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
  if (CLPROBE_ITEMS == 0) return item_;
  return items_ - 1 - (CLPROBE_ITEMS == 1 || items_ % 37 == 0 ? item_ : item_ * 37 % items_);
}

__attribute__((always_inline))
size_t clprobe_local_id(uint d_) {
  if (CLPROBE_ITEMS == 0) return get_local_id(d_);
  const size_t item_ = clprobe_reordered_item();
  return d_ == 0   ? item_ % get_local_size(0)
         : d_ == 1 ? item_ / get_local_size(0) % get_local_size(1)
         : d_ == 2 ? item_ / (get_local_size(0) * get_local_size(1))
                  : 0;
}

__attribute__((always_inline))
size_t clprobe_group_id(uint d_) {
  return CLPROBE_GROUPS ? get_num_groups(d_) - 1 - get_group_id(d_) : get_group_id(d_);
}

__attribute__((always_inline))
size_t clprobe_global_id(uint d_) {
  return clprobe_group_id(d_) * get_local_size(d_) + clprobe_local_id(d_) + get_global_offset(d_);
}

__attribute__((always_inline))
size_t clprobe_global_linear_id(void) {
  size_t id_ = 0;
  for (uint d_ = 3; d_-- > 0;)
    id_ = id_ * get_global_size(d_) + clprobe_global_id(d_) - get_global_offset(d_);
  return id_;
}

#if CLPROBE_STAGGERS
/* Each run of 32 work-items leaves it at another time. */
__attribute__((always_inline))
void clprobe_barrier(cl_mem_fence_flags flags_) {
  barrier(flags_);
  const size_t item_ = get_local_id(0) +
                       get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
  const int turn_ = (item_ / 32 + (CLPROBE_ITEMS == 1 ? 0 : 3)) % 4;
  /* A compiler would drop an empty loop, even with a volatile counter. */
  for (int wait_ = 0; wait_ < 8 * turn_; ++wait_) mem_fence(CLK_GLOBAL_MEM_FENCE);
}
#undef barrier
#define barrier clprobe_barrier
#endif

#undef get_local_id
#undef get_group_id
#undef get_global_id
#undef get_local_linear_id
#undef get_global_linear_id
#define get_local_id clprobe_local_id
#define get_group_id clprobe_group_id
#define get_global_id clprobe_global_id
#define get_local_linear_id clprobe_reordered_item
#define get_global_linear_id clprobe_global_linear_id
