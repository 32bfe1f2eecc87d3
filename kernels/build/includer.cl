#include "settings.h"

#if BINS != 8
#error "the wrong settings.h was found"
#endif

kernel void report(global int* out) {
  *out = BINS;
}
