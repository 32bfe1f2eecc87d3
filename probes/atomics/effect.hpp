#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/element.hpp"

// What atomic functions do, worked out on the host. Values of every type are held as their bits.
namespace clprobe::probes::atomics {

using Bits = std::uint64_t;

enum class Effect : std::uint8_t {
  add,
  subtract,
  increment,
  decrement,
  exchange,
  compare_exchange,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  load_then_store,  // an exchange, as long as nobody else has the cell
};

struct CellType {
  std::string name;
  ElementType element;

  bool is_floating() const { return element.kind == ElementType::Kind::floating; }
  bool is_signed() const { return element.kind == ElementType::Kind::signed_integer; }
  Bits all_ones() const { return ~Bits{0} >> (64 - 8 * element.size); }
  // For floating types.
  Bits encode(double number) const;
  double decode(Bits bits) const;

  std::string bytes(const std::vector<Bits>& values) const;
};

// What the cell holds afterwards.
Bits apply(Effect effect, const CellType& type, Bits old, Bits operand, Bits comparand);

}  // namespace clprobe::probes::atomics
