kernel void many_parameters(global uint* out, PARAMETERS) {
  STATEMENTS
}

//@ large_parameter
typedef struct {
  uint words[WORDS];
} Block;
//@ end

kernel void large_parameter(global uint* out, Block block) {
  out[0] = block.words[0];
  out[1] = block.words[WORDS / 2];
  out[2] = block.words[WORDS - 1];
}

//@ large_table
constant uint table[WORDS] = {[0] = 1, [WORDS / 2] = 2, [WORDS - 1] = 3};
//@ end

kernel void large_table(global uint* out, global const uint* places) {
  out[get_global_id(0)] = table[places[get_global_id(0)]];
}

//@ large_variable
global uint variable[WORDS];
//@ end

kernel void large_variable(global uint* out, global const uint* places) {
  size_t id = get_global_id(0);
  out[id] = variable[places[id]];
  variable[places[id]] = id + 1;
}

kernel void NAME(global uint* out, uint value) {
  *out = value;
}
