kernel void produce(write_only pipe uint packets, global const uint* in, global int* statuses) {
  size_t i = get_global_id(0);
  uint packet = in[i];
  statuses[i] = write_pipe(packets, &packet);
}

kernel void consume(read_only pipe uint packets, global uint* out) {
  uint packet;
  out[get_global_id(0)] = read_pipe(packets, &packet) == 0 ? packet : 0;
}
