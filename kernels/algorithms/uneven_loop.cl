INDEX me = get_local_id(0);
VALUE sum = out[ID]; //? private
for (INDEX turn = 0; turn <= LAST; turn++) { //? !even
for (INDEX turn = 0; turn < n; turn++) { //? even
  if (CONDITION) barrier(CLK_GLOBAL_MEM_FENCE); //? before
  if (turn <= LAST) { //> even
  out[ID]++; //? !private
  sum = 3 * sum % 1000; //? private
  } //< even
  if (CONDITION) barrier(CLK_GLOBAL_MEM_FENCE); //? !before
}
out[ID] = sum; //? private
