#include "first.h"
#include "folder/second.h"

kernel void report(global int* out) {
  *out = FIRST * 10 + SECOND;
}
