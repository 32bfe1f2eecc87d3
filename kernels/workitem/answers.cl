// The answers go into rows with one element for each work-item, and three rows for each function.
// `range` holds three global sizes, three offsets and three indices.
#define ROW(row, k) out[(3 * (row) + (k)) * items + slot]

//@ by-index ask_in_loop
#define FIND_SLOT                                              \
  uint items = range[0] * range[1] * range[2];                 \
  uint x = (uint)get_global_id(0) - range[3];                  \
  uint y = (uint)get_global_id(1) - range[4];                  \
  uint z = (uint)get_global_id(2) - range[5];                  \
  if (x >= range[0] || y >= range[1] || z >= range[2]) return; \
  uint slot = (z * range[1] + y) * range[0] + x
//@ by-index
#define ASK(row, function, index)   \
  ROW(row, 0) = function(index(0)); \
  ROW(row, 1) = function(index(1)); \
  ROW(row, 2) = function(index(2))
//@ end

kernel void ask_plainly(global uint* out, global const uint* range) {
  uint items = range[0];
  uint slot = get_global_id(0);
  //@ get_global_id
  ROW(0, 0) = get_global_id(0);
  //@ get_local_id
  ROW(1, 0) = get_local_id(0);
  //@ get_group_id
  ROW(2, 0) = get_group_id(0);
  //@ get_global_size
  ROW(3, 0) = get_global_size(0);
  //@ get_local_size
  ROW(4, 0) = get_local_size(0);
  //@ get_num_groups
  ROW(5, 0) = get_num_groups(0);
  //@ get_global_offset
  ROW(6, 0) = get_global_offset(0);
  //@ get_work_dim
  ROW(7, 0) = get_work_dim();
  //@ get_enqueued_local_size
  ROW(8, 0) = get_enqueued_local_size(0);
  //@ get_global_linear_id
  ROW(9, 0) = get_global_linear_id();
  //@ get_local_linear_id
  ROW(10, 0) = get_local_linear_id();
  //@ end
}

kernel void ask_in_loop(global uint* out, global const uint* range) {
  uint answers[6][3];
  for (uint d = 0; d < 3; d++) {
    answers[0][d] = get_global_id(d);
    answers[1][d] = get_local_id(d);
    answers[2][d] = get_group_id(d);
    answers[3][d] = get_global_size(d);
    answers[4][d] = get_local_size(d);
    answers[5][d] = get_num_groups(d);
  }
  FIND_SLOT;
  for (uint row = 0; row < 6; row++) {
    for (uint d = 0; d < 3; d++) ROW(row, d) = answers[row][d];
  }
}
