//@ LAYOUT
#include "LAYOUT.h"

#if BINS != 8
#error "the wrong LAYOUT.h was found"
#endif
#undef BINS
//@ end
