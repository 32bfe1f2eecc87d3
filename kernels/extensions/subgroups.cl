//@ cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void subgroups(global int* out, int x) {
  out[0] = get_num_sub_groups();
  out[1] = sub_group_broadcast(x, 0);
  out[2] = sub_group_reduce_add(x);
  out[3] = sub_group_scan_inclusive_max(x);
  out[4] = sub_group_all(x) != 0;
}

//@ cl_khr_subgroup_ballot
kernel void subgroup_ballot(global int* out, int x) {
  uint4 votes = (uint4)(x & 1, 0, 0, 0);
  out[0] = sub_group_ballot(x).x;
  out[1] = sub_group_broadcast_first(x);
  out[2] = sub_group_non_uniform_broadcast(x, 0);
  out[3] = sub_group_inverse_ballot(votes) != 0;
  out[4] = sub_group_ballot_bit_extract(votes, 0) != 0;
  out[5] = sub_group_ballot_bit_count(votes);
  out[6] = sub_group_ballot_inclusive_scan(votes);
  out[7] = sub_group_ballot_find_lsb(votes);
  out[8] = get_sub_group_eq_mask().x;
}

//@ cl_khr_subgroup_clustered_reduce
kernel void subgroup_clustered_reduce(global int* out, int x) {
  out[0] = sub_group_clustered_reduce_mul(x, 1);
  out[1] = sub_group_clustered_reduce_xor(x, 1);
  out[2] = sub_group_clustered_reduce_logical_and(x, 1) != 0;
}

//@ cl_khr_subgroup_extended_types
kernel void subgroup_extended_types(global int* out, int x) {
  out[0] = sub_group_broadcast((short8)((short)x), 0).s7;
  out[1] = sizeof(sub_group_reduce_add((char)x));
  out[2] = sub_group_scan_exclusive_min((uchar)x);
}

//@ cl_khr_subgroup_non_uniform_arithmetic
kernel void subgroup_non_uniform_arithmetic(global int* out, int x) {
  out[0] = sub_group_non_uniform_reduce_mul(x);
  out[1] = sub_group_non_uniform_scan_exclusive_and(x);
  out[2] = sub_group_non_uniform_scan_inclusive_logical_or(x) != 0;
}

//@ cl_khr_subgroup_non_uniform_vote
kernel void subgroup_non_uniform_vote(global int* out, int x) {
  out[0] = sub_group_elect() != 0;
  out[1] = sub_group_non_uniform_all(x) != 0;
  out[2] = sub_group_non_uniform_any(x - 5) != 0;
  out[3] = sub_group_non_uniform_all_equal(x) != 0;
}

//@ cl_khr_subgroup_rotate
kernel void subgroup_rotate(global int* out, int x) {
  out[0] = sub_group_rotate(x, 0);
  out[1] = sub_group_clustered_rotate(x, 0, 1);
}

//@ cl_khr_subgroup_shuffle
kernel void subgroup_shuffle(global int* out, int x) {
  out[0] = sub_group_shuffle(x, 0);
  out[1] = sub_group_shuffle_xor((uchar)x, 0);
}

//@ cl_khr_subgroup_shuffle_relative
kernel void subgroup_shuffle_relative(global int* out, int x) {
  out[0] = sub_group_shuffle_up(x, 0);
  out[1] = sub_group_shuffle_down((uchar)x, 0);
}

//@ cl_khr_work_group_uniform_arithmetic
kernel void work_group_uniform_arithmetic(global int* out, int x) {
  out[0] = work_group_reduce_mul(x);
  out[1] = work_group_scan_exclusive_and(x);
  out[2] = work_group_reduce_logical_or(x) != 0;
}

//@ cl_intel_subgroups
kernel void intel_subgroups(global int* out, int x) {
  out[0] = intel_sub_group_shuffle(x, 0);
  out[1] = intel_sub_group_shuffle_down(x, x + 1, 0);
  out[2] = intel_sub_group_shuffle_up(x + 1, x, 0);
  out[3] = intel_sub_group_shuffle_xor((int4)(x), 0).w;
}

//@ cl_intel_subgroups_short
kernel void intel_subgroups_short(global int* out, int x) {
  out[0] = intel_sub_group_shuffle((short4)((short)x), 0).w;
  out[1] = intel_sub_group_broadcast((short)x, 0);
  out[2] = intel_sub_group_reduce_add((ushort)x);
}

//@ cl_intel_subgroups_char
kernel void intel_subgroups_char(global int* out, int x) {
  out[0] = intel_sub_group_shuffle((char4)((char)x), 0).w;
  out[1] = intel_sub_group_broadcast((char)x, 0);
  out[2] = intel_sub_group_reduce_add((uchar)x);
}
//@ end
