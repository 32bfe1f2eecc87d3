//@ types vectors objects newer
// Each of 16 work-items stores the value of every CHECK in turn. The host reads the expected values
// from this text, so a CHECK stands alone on its line, and outside any loop or branch of its own.
#define CHECK(expression, expected) (out[id] = (int)(expression), out += 16)
// The number k, from 0 to 200, in a form that no compiler can know.
#define N(k) (numbers[id + (k)] - (int)id)
// `spare` has room for 16 ints for each work-item.
#define PARAMETERS global const int* numbers, global int* out, global int* spare, int choice
// The lanes of a vector, as the digits of one number.
#define DIGITS2(v) ((int)(v).s0 * 10 + (int)(v).s1)
#define DIGITS3(v) (DIGITS2(v) * 10 + (int)(v).s2)
#define DIGITS4(v) (DIGITS3(v) * 10 + (int)(v).s3)
#define DIGITS8(v) (DIGITS4((v).s0123) * 10000 + DIGITS4((v).s4567))
//@ end
