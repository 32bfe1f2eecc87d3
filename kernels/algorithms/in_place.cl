INDEX me = get_local_id(0);
global VALUE* row = out + get_group_id(0) * BOUND;
for (INDEX turn = 0; turn < n / 10; turn++) { //> repeated
VALUE moved = row[OTHER]; //? !scatter
VALUE moved = row[me]; //? scatter
barrier(CLK_GLOBAL_MEM_FENCE);
row[me] = moved; //? !scatter
row[OTHER] = moved; //? scatter
barrier(CLK_GLOBAL_MEM_FENCE); //? repeated
} //< repeated
