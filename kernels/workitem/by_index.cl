//@ ask_NAME
#define INDEX_NAME(k) (RULE)
//@ end

kernel void ask_NAME(global uint* out, global const uint* range) {
  FIND_SLOT;
  //@ get_global_id
  ASK(0, get_global_id, INDEX_NAME);
  //@ get_local_id
  ASK(1, get_local_id, INDEX_NAME);
  //@ get_group_id
  ASK(2, get_group_id, INDEX_NAME);
  //@ get_global_size
  ASK(3, get_global_size, INDEX_NAME);
  //@ get_local_size
  ASK(4, get_local_size, INDEX_NAME);
  //@ get_num_groups
  ASK(5, get_num_groups, INDEX_NAME);
  //@ get_global_offset
  ASK(6, get_global_offset, INDEX_NAME);
  //@ get_work_dim
  ROW(7, 0) = get_work_dim();
  //@ get_enqueued_local_size
  ASK(8, get_enqueued_local_size, INDEX_NAME);
  //@ get_global_linear_id
  ROW(9, 0) = get_global_linear_id();
  //@ get_local_linear_id
  ROW(10, 0) = get_local_linear_id();
  //@ end
}
