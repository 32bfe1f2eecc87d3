/* What a kernel with guards calls. guards.hpp has the layout of the control buffer.
   Names end in an underscore, so that no -D option of the program replaces one. */

__attribute__((always_inline))
size_t clprobe_item(void) {
  return get_local_id(0) +
         get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

__attribute__((always_inline))
size_t clprobe_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

__attribute__((always_inline))
size_t clprobe_group(void) {
  return get_group_id(0) +
         get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

/* The same value everywhere would cancel in a difference. Zero stays as it is. */
__attribute__((always_inline))
uchar clprobe_varied(uint pattern_, size_t place_) { return pattern_ ? pattern_ + place_ % 3 : 0; }

__attribute__((always_inline))
void clprobe_fill_private(__private uchar* memory_, size_t size_, uchar pattern_) {
  const size_t item_ = get_local_id(0) + get_local_id(1) + get_group_id(0);
  for (size_t i_ = 0; i_ < size_; ++i_) memory_[i_] = clprobe_varied(pattern_, item_ + i_ / 8);
}

__attribute__((always_inline))
void clprobe_fill_local(volatile __local uchar* memory_, int size_, int before_, int after_,
                        const __global uint* control_) {
  if (size_ == 0) return;
  for (int i_ = (int)clprobe_item() - before_; i_ < size_ + after_; i_ += (int)clprobe_items())
    memory_[i_] = i_ >= 0 && i_ < size_ ? clprobe_varied(control_[0], i_ / 4) : control_[1];
}

/* Each work-item sees its own stores, so this needs no barrier. It is too slow for every group. */
__attribute__((always_inline))
void clprobe_check_bands(volatile __local uchar* memory_, int size_, const __global uint* control_,
                         __global uint* site_) {
  const size_t groups_ = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
  if (size_ == 0 || (clprobe_group() >= 32 && clprobe_group() + 1 < groups_)) return;
  uchar changes_ = 0;
  for (int i_ = -32; i_ < 128; ++i_) changes_ |= memory_[i_ < 0 ? i_ : size_ + i_] ^ (uchar)control_[1];
  if (changes_ != 0) site_[0] = 1;
}

/* `start` is where the pointer stands in its memory. One that has left it is not checked. */
__attribute__((always_inline))
ptrdiff_t clprobe_index(ptrdiff_t index_, size_t step_, size_t start_, size_t size_, size_t slack_,
                        __global uint* site_) {
  const size_t offset_ = start_ + (size_t)index_ * step_;
  if (start_ >= size_ || offset_ < size_) return index_;
  site_[0] = 1;
  site_[1] = (uint)index_;
  return offset_ + slack_ < size_ + 2 * slack_ && step_ <= slack_ ? index_ : 0;
}

/* In place of a wild pointer it gives the first buffer, where an access cannot fail. */
__attribute__((always_inline))
__global void* clprobe_pointer(const volatile __global void* pointer_, const __private size_t* buffers_,
                               int count_, __global uint* site_) {
  const size_t near_ = 4096;
  for (int i_ = 0; i_ < count_; ++i_) {
    if ((size_t)pointer_ - buffers_[2 * i_] + near_ < buffers_[2 * i_ + 1] + 2 * near_)
      return (__global void*)pointer_;
  }
  site_[0] = 1;
  return (__global void*)buffers_[0];
}

/* Half of the logs are for the first work-items, and half for the last. */
__attribute__((always_inline))
__global uint* clprobe_open_log(__global uint* logs_, size_t items_, size_t words_) {
  size_t item_ = clprobe_group() * clprobe_items() + clprobe_item();
  const size_t rest_ = get_global_size(0) * get_global_size(1) * get_global_size(2) - item_;
  if (item_ >= items_ / 2 && rest_ > items_ / 2) return 0;
  if (item_ >= items_ / 2) item_ = items_ - rest_;
  logs_[item_ * words_] = (uint)clprobe_group() + 1;
  return logs_ + item_ * words_;
}

__attribute__((always_inline))
void clprobe_note(__global uint* log_, __private uint* entries_, uint most_, uint site_,
                  size_t address_, uint barriers_) {
  if (!log_ || *entries_ == most_) return;
  __global uint* entry_ = log_ + 2 + 3 * (*entries_)++;
  entry_[0] = site_;
  /* Buffers that lie a multiple of 4 GiB apart must stay apart. */
  entry_[1] = (uint)address_ + (uint)(address_ >> 16 >> 16) * 0x9E3779B9u;
  entry_[2] = barriers_;
}
