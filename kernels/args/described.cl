typedef struct { int x; } Point;
typedef uint Index;

kernel void described(global const float4 * restrict input, global volatile unsigned int* counter,
                      local short* const scratch, constant uchar* table, const unsigned char level,
                      Point origin, Index position) {
  *scratch = table[level];
  *counter = input[position].x + *scratch + origin.x;
}

kernel void with_images(image2d_t by_default, read_only image2d_t source,
                        write_only image2d_t target, sampler_t sampler) {
}
