/*!
[config]
workaround_for: language.constant.array
advice: Pass the table in a buffer.

[test]
kernel_name: from_table
global_size: 2
arg_in:  1 buffer short[8] 1 2 3 0 4 5 6 0
arg_out: 0 buffer int[2] 123 456
!*/
kernel void from_table(global int* out, global const short3* table) {
  short3 row = table[get_global_id(0)];
  out[get_global_id(0)] = 100 * row.x + 10 * row.y + row.z;
}
