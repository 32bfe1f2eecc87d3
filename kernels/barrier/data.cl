kernel void global_fence(PARAMETERS) {
  BEGIN;
  for (uint i = 0; i < n; i++) {
    END;
    barrier(CLK_GLOBAL_MEM_FENCE);
    v = 5 * v + out[get_global_id(0) - me + size - 1 - me] + i;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  END;
}

kernel void both_fences(PARAMETERS) {
  BEGIN;
  out[get_global_id(0)] = v / 2;
  tile[me] = v - v / 2;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  v = 5 * v + out[get_global_id(0) - me + size - 1 - me] + tile[size - 1 - me] + n;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  END;
}

kernel void memory_fences(PARAMETERS) {
  BEGIN;
  tile[me] = v;
  write_mem_fence(CLK_LOCAL_MEM_FENCE);
  // Unlike a barrier, a fence need not be reached by all.
  if (me % 2 == 0) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  v = 5 * v + tile[size - 1 - me] + n;
  END;
}

kernel void newer_spelling(PARAMETERS) {
  BEGIN;
  tile[me] = v;
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) - me + size - 1 - me] = tile[me];
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
  v = 5 * v + out[get_global_id(0)] + n;
  END;
}

kernel void live_scalars(PARAMETERS) {
  BEGIN;
  uchar byte = v;
  short word = v & 0x7fff;
  float real = v & 0xffff;
  bool flag = v % 8 < 4;
  STEP(n);
  v += byte + word + (uint)real;
  if (flag) v *= 3;
  END;
}

kernel void live_vectors(PARAMETERS) {
  BEGIN;
  uint3 three = (uint3)(1, 2, 3) * v;
  union {
    uint16 all;
    uint each[16];
  } sixteen = {*(global const uint16*)in * v};
  STEP(n);
  three *= v;
  sixteen.all += v;
  v = three.z + sixteen.each[(me + n) % 16];
  END;
}

kernel void live_array(PARAMETERS) {
  BEGIN;
  uint kept[7];
  for (uint i = 0; i < 7; i++) kept[i] = v * i;
  STEP(n);
  kept[(me + n) % 7] += v;
  STEP(1);
  v += kept[me % 7];
  END;
}

kernel void live_struct(PARAMETERS) {
  BEGIN;
  struct {
    uchar tag;
    uint4 lanes;
    ushort words[3];
  } kept = {v, (uint4)(v), {1, v, 2}};
  STEP(n);
  v += kept.tag + kept.lanes.w + kept.words[(me + n) % 3];
  END;
}

kernel void live_pointers(PARAMETERS) {
  BEGIN;
  uint even = v, odd = 1;
  uint* own = (me + n) % 2 == 0 ? &even : &odd;
  global uint* target = out + get_global_id(0);
  STEP(n);
  *own += v;
  STEP(1);
  *target = v + even + 3 * odd;
}

kernel void declared_array(global uint* out, global const uint* in, local uint* unused, uint n) {
  local uint tile[80];
  BEGIN;
  STEP(n);
  END;
}

kernel void broadcast(PARAMETERS) {
  local uint shared;
  BEGIN;
  for (uint i = 0; i < n; i++) {
    if (me == (7 * i + 3) % size) shared = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = 3 * v + shared;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  END;
}

// Neighbouring work-items store to the bytes of one word.
kernel void local_bytes(PARAMETERS) {
  BEGIN;
  local uchar* bytes = (local uchar*)tile;
  for (uint i = 0; i < 4; i++) bytes[i * size + me] = v >> 8 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  v = 5 * v + n;
  for (uint i = 0; i < 4; i++) v += (uint)bytes[i * size + size - 1 - me] << 8 * i;
  END;
}

kernel void reduce(PARAMETERS) {
  BEGIN;
  tile[me] = v + n;
  for (uint left = size; left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < left / 2) tile[me] += tile[me + (left + 1) / 2];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  v = tile[0];
  END;
}

kernel void scan(PARAMETERS) {
  BEGIN;
  v += n;
  for (uint distance = 1; distance < size; distance *= 2) {
    tile[me] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me >= distance) v += tile[me - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  END;
}

kernel void sort(PARAMETERS) {
  BEGIN;
  tile[me] = v * n;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint pass = 0; pass < size; pass++) {
    if ((me + pass) % 2 == 0 && me + 1 < size && tile[me] > tile[me + 1]) {
      uint larger = tile[me];
      tile[me] = tile[me + 1];
      tile[me + 1] = larger;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  v = tile[me];
  END;
}
