//@ early-return
uint first_divisor(uint x) {
  for (uint d = 2; d * d <= x; ++d) {
    if (x % d == 0) return d;
  }
  return x;
}
//@ short-circuit
bool noting(uint* trail, uint digit, bool answer) {
  *trail = *trail * 10 + digit;
  return answer;
}
//@ end

// Neighbouring work-items have different values of x, and so take different paths.
kernel void flow(global const uint* in, global uint* out, int choice) {
  uint x = in[get_global_id(0)];
  uint result = 0;
  //@ case branches
  if (x & 1) {
    result = x & 2 ? x * 3 : x + 100;
  } else if (x > 20) {
    result = x / 2;
  }
  //@ case switch.fall-through
  switch (x % 8) {
    case 0: result += 1;
    case 1: result += 10; break;
    default: result += 100;
    case 5: result += 1000; break;
    case 6: break;
  }
  //@ case switch.table
  switch (x) {
    case 0: result = 2; break;
    case 1: result = 3; break;
    case 2: result = 5; break;
    case 3: result = 7; break;
    case 4: result = 11; break;
    case 5: result = 13; break;
    case 6: result = 17; break;
    case 7: result = 19; break;
  }
  //@ case switch.in-loop
  for (uint i = 0; i < x; ++i) {
    switch (i % 3) {
      case 0: continue;
      case 1: result += 100; break;
    }
    ++result;
  }
  //@ case loop.uneven
  for (uint i = 1; i <= x; ++i) result += in[i] * in[i];
  //@ case loop.do-while
  do {
    ++result;
    x >>= 1;
  } while (x != 0);
  //@ case loop.break-continue
  for (uint row = 0; row < 4; ++row) {
    for (uint i = 0; i < 32; ++i) {
      if (in[i] == x) break;
      if (in[i] % 4 != row) continue;
      result += row;
    }
  }
  //@ case loop.two-back-edges
  ++x;
again:
  if (x % 2 == 0) {
    x /= 2;
    result += 1;
    if (result < 1000000) goto again;
  } else if (x > 1) {
    x -= 1;
    result += 100;
    if (result < 1000000) goto again;
  }
  //@ case loop.swapped-variables
  uint next = 1;
  for (uint i = 0; i < x; ++i) {
    uint sum = result + next;
    result = next;
    next = sum;
  }
  //@ case loop.narrow-counter
  for (uchar i = 250; i != (uchar)x; ++i) result += i;
  //@ case goto
  for (uint row = 0; row < 6; ++row) {
    for (uint column = 0; column < 5; ++column) {
      result = row * 10 + column;
      if (in[row * 5 + column] == x) goto found;
    }
  }
  result = 99;
found:;
  //@ case early-return
  if (x < 2) {
    out[get_global_id(0)] = 1;
    return;
  }
  result = first_divisor(x);
  //@ case short-circuit
  if ((noting(&result, 1, x & 1) && noting(&result, 2, x & 2)) || noting(&result, 3, x & 4)) {
    noting(&result, 4, true);
  }
  //@ end
  out[get_global_id(0)] = result;
}

// Counts the steps that a generator takes to reach `goal`, which no compiler can work out.
kernel void count_steps(global uint* out, uint goal, uint outer, uint inner) {
  uint state = 1, steps = 0;
  for (uint i = 0; i < outer && state != goal; ++i) {
    for (uint j = 0; j < inner && state != goal; ++j, ++steps) state = state * 1664525 + 1013904223;
  }
  *out = steps;
}
