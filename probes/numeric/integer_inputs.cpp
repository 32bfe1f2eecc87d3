#include "numeric/integer_inputs.hpp"

#include <algorithm>

#include "probe/values.hpp"

namespace clprobe::numeric {
namespace {

// The more operands, the fewer values each, since all their combinations are tried.
std::vector<Bits> edges(const Type& type, std::size_t arity) {
  const auto bits = static_cast<Bits>(type.bits);
  const Bits top_bit = Bits{1} << (bits - 1);
  std::vector<Bits> values{top_bit - 1, 2, 0, ~Bits{0}, top_bit};
  if (arity <= 2) values.insert(values.end(), {1, top_bit + 1, bits, Bits{1} << (bits / 2)});
  if (arity == 1) {
    for (const Bits place : {7, 8, 15, 16, 24, 31, 32, 53}) {
      if (place >= bits) break;
      const Bits power = Bits{1} << place;
      values.insert(values.end(), {power - 1, power, power + 1, -power, -power - 1});
    }
  }
  for (auto& value : values) value = type.wrap(value);
  return values;
}

Bits random_value(Random& random, const Type& type) {
  const auto digits = random.bits() & type.mask();
  const auto magnitude = digits >> (random.below(2) == 0 ? 0 : random.below(type.bits));
  return type.wrap(random.below(3) == 0 ? ~magnitude : magnitude);
}

}  // namespace

std::vector<Tuple> integer_inputs(const std::vector<Shape>& operands, std::size_t random_count) {
  std::vector<std::vector<Bits>> lists;
  for (const auto& operand : operands) {
    // Each starts from another value, so that the first input, which is the one shown, is plain.
    auto values = edges(operand.type, operands.size());
    std::rotate(values.begin(), values.begin() + std::ssize(lists), values.end());
    lists.push_back(std::move(values));
  }
  auto inputs = combinations(lists);
  Random random(operands.size());
  for (std::size_t i = 0; i < random_count; ++i) {
    auto& input = inputs.emplace_back();
    for (std::size_t k = 0; k < operands.size(); ++k) {
      input[k] = random_value(random, operands[k].type);
    }
  }
  return inputs;
}

}  // namespace clprobe::numeric
