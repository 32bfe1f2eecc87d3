/*!
[config]
workaround_for: language.call.struct-argument
advice: Pass a pointer to a copy that you make member by member.

[test]
kernel_name: by_pointer
global_size: 1
arg_in:  1 int 2
arg_out: 0 buffer int[3] 151 151 30
!*/
typedef struct {
  int tag, values[3];
} Item;

int change_copy(Item* copy, int at) {
  copy->values[at] += 100;
  return copy->tag + copy->values[1] + copy->values[2];
}

kernel void by_pointer(global int* out, int two) {
  Item original = {1, {0, 10 * two, 30}};
  for (int turn = 0; turn < 2; turn++) {
    Item copy;
    copy.tag = original.tag;
    for (int i = 0; i < 3; i++) copy.values[i] = original.values[i];
    out[turn] = change_copy(&copy, two - turn);
  }
  out[2] = original.values[two];
}
