#define QUOTED(words) #words
// What a macro expands to is shorter than its name.
#define IS_DEFINED(name) (sizeof(#name) != sizeof(QUOTED(name)))

kernel void report(global int* out) {
STATEMENTS}
