/* What a kernel calls whose every access is checked. Each piece of memory is noted where it is
   declared, and an access outside all of them goes to spare memory of the same address space. */
#if defined __EMBEDDED_PROFILE__ && !defined cles_khr_int64 && !defined __opencl_c_int64
typedef uint16 clprobe_Widest;
#else
typedef ulong16 clprobe_Widest;
#endif
#define CLPROBE_SPARE_BYTES 512
#define CLPROBE_SPARE (CLPROBE_SPARE_BYTES / sizeof(clprobe_Widest))
typedef struct {
  clprobe_Widest spare_private[CLPROBE_SPARE];
  __global uint* broken;
  __local clprobe_Widest* spare_local;
  size_t starts[CLPROBE_PIECES];
  size_t sizes[CLPROBE_PIECES];
  uchar spaces[CLPROBE_PIECES];
} clprobe_Memory;
__constant clprobe_Widest clprobe_spare_constant[CLPROBE_SPARE] = {(clprobe_Widest)(0)};

bool clprobe_holds(clprobe_Memory* memory, uchar space, size_t start, size_t size, size_t step) {
  for (int i = 0; i < CLPROBE_PIECES; ++i) {
    if (memory->spaces[i] == space && size <= memory->sizes[i] &&
        start - memory->starts[i] <= memory->sizes[i] - size && start % step == 0)
      return true;
  }
  memory->broken[0] = 1;
  return false;
}

#define CLPROBE_SPACE(space, number, spare)                                                       \
  __attribute__((overloadable)) uchar clprobe_space(const volatile space void* at) {              \
    return number;                                                                                \
  }                                                                                               \
  __attribute__((overloadable)) space void* clprobe_checked(                                      \
      const volatile space void* at, size_t size, size_t step, clprobe_Memory* memory) {          \
    return clprobe_holds(memory, number, (size_t)at, size, step) ? (space void*)at                \
                                                                 : (space void*)spare;            \
  }
CLPROBE_SPACE(__global, 1, memory->broken);
CLPROBE_SPACE(__local, 2, memory->spare_local);
CLPROBE_SPACE(__constant, 3, clprobe_spare_constant);
CLPROBE_SPACE(__private, 4, memory->spare_private);

/* It does not build for more than the spare memory holds. */
#define CLPROBE_CHECKED(at, count)                                                                \
  ((__typeof__(at))clprobe_checked(                                                               \
      at, sizeof(char[(count) * sizeof(*(at)) <= CLPROBE_SPARE_BYTES ? (count) * sizeof(*(at)) : -1]), \
      __alignof__(*(at)), clprobe_memory))
#define CLPROBE_NOTE(piece, at, size)                                                             \
  (clprobe_memory->starts[piece] = (size_t)(at), clprobe_memory->sizes[piece] = (size),           \
   clprobe_memory->spaces[piece] = clprobe_space(at))

/* So that an index which nobody has set is far out in this run too. */
void clprobe_spoil(__private void* variable, size_t size) {
  for (size_t i = 0; i < size; ++i) ((__private uchar*)variable)[i] = 0x4B;
}
