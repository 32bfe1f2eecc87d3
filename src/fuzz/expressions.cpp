#include "fuzz/expressions.hpp"

#include <cmath>

#include "fuzz/interpreter.hpp"

namespace clprobe::fuzz {
namespace {

using Form = Expression::Kind;

constexpr double largest_exact_float = 0x1p21;

Expression as_type(Expression value, const Type& type) {
  if (value.shape.type == type) return value;
  const Shape shape{type, value.shape.width};
  return {Form::conversion, shape, {std::move(value)}};
}

Expression real(const Shape& shape, double value) { return literal(shape, as_bits(value)); }

}  // namespace

Expression literal(const Shape& shape, Bits value) { return {.shape = shape, .value = value}; }

Expression number(Bits value) { return literal({numeric::u32}, value); }

Expression operate(std::string_view name, std::vector<Expression> operands) {
  const auto& operation = operation_named(name);
  const auto shape = operation.result_for(operands.front().shape);
  return {Form::operation, shape, std::move(operands), 0, &operation};
}

Expression work_item(const char* function, std::size_t dimension) {
  return {.kind = Form::work_item, .value = dimension, .words = function};
}

Bits telling_value(RandomSource& random, const Type& type) {
  if (type.is_float()) return as_bits(static_cast<double>(random.below(41)) - 20);
  const auto power = Bits{1} << random.below(type.bits);
  return type.wrap(
      random.one_of<Bits>({random.below(4), random.below(10), random.below(100),
                           0 - random.below(10), power, power - 1, type.highest() - random.below(2),
                           type.lowest() + random.below(2), random.bits(), random.bits()}));
}

Expression ExpressionMaker::variable(std::size_t number) {
  const auto& declared = variables_[number];
  Expression whole{.kind = Form::variable, .shape = declared.shape, .value = number};
  if (declared.length == 0) return whole;
  whole.operands.push_back(random_.percent(policy.expressions.constant_index)
                               ? fuzz::number(random_.below(declared.length))
                               : below(fuzz::number(declared.length), 0));
  return whole;
}

Expression ExpressionMaker::pointed_at(Expression variable) {
  if (!palette_.has_pointers || !random_.percent(policy.expressions.through_pointer))
    return variable;
  const auto other = random_.one_of(readable);
  if (!same_shape(variables_[other].shape, variable.shape)) return variable;
  const auto shape = variable.shape;
  return {Form::either, shape, {condition(0), std::move(variable), this->variable(other)}};
}

Expression ExpressionMaker::place() {
  auto whole = pointed_at(variable(random_.one_of(readable)));
  return whole.shape.width > 1 && random_.percent(policy.expressions.one_lane)
             ? with_width(std::move(whole), 1)
             : whole;
}

Expression ExpressionMaker::with_width(Expression value, int width) {
  const Shape shape{value.shape.type, width};
  if (value.shape.width == 1)
    return width == 1 ? value : Expression{Form::vector, shape, {std::move(value)}};
  if (value.shape.width == width && random_.percent(policy.expressions.unswizzled)) return value;
  std::string lanes;
  for (int i = 0; i < width; ++i) lanes += "0123456789abcdef"[random_.below(value.shape.width)];
  return {.kind = Form::swizzle, .shape = shape, .operands = {std::move(value)}, .words = lanes};
}

// A float goes through an int, and comes from a char, so that it is exact and in range.
Expression ExpressionMaker::fitted(Expression value, const Shape& shape) {
  value = with_width(std::move(value), shape.width);
  if (value.shape.type.is_float() != shape.type.is_float())
    value = as_type(std::move(value), shape.type.is_float() ? numeric::i8 : numeric::i32);
  return as_type(std::move(value), shape.type);
}

Expression ExpressionMaker::leaf(const Shape& shape) {
  if (random_.percent(policy.expressions.literal))
    return literal(shape, telling_value(random_, shape.type));
  if (readable.empty() || random_.percent(policy.expressions.known_value))
    return fitted(random_.one_of(values), shape);
  // A second try makes the wanted shape the likelier one.
  auto chosen = random_.one_of(readable);
  if (!same_shape(variables_[chosen].shape, shape)) chosen = random_.one_of(readable);
  return fitted(pointed_at(variable(chosen)), shape);
}

Expression ExpressionMaker::of_parts(const Shape& shape, int depth) {
  const int part = shape.width == 3 ? 1 : shape.width / 2;
  Expression whole{Form::vector, shape};
  for (int lanes = 0; lanes < shape.width; lanes += part)
    whole.operands.push_back(of({shape.type, part}, depth - 1));
  return whole;
}

// Signed arithmetic gets operands too small to overflow, or is done without the sign.
Expression ExpressionMaker::wrapping(const char* name, const Shape& shape, int depth) {
  const auto& [type, width] = shape;
  const bool is_shift = name[0] == '<';
  if (type.is_signed() && type.bits >= 32 && !is_shift &&
      random_.percent(policy.expressions.narrow_operands)) {
    const Shape half{numeric::integer_type(type.bits / 2, true), width};
    return operate(
        name, {as_type(integer(half, depth - 1), type), as_type(integer(half, depth - 1), type)});
  }
  const bool is_promoted = width == 1 && type.bits < 32;
  if (is_promoted && !is_shift && (name[0] != '*' || type != numeric::u16))
    return operate(name, {integer(shape, depth - 1), integer(shape, depth - 1)});
  const auto safe = numeric::integer_type(is_promoted ? 32 : type.bits, false);
  return as_type(operate(name, {as_type(integer(shape, depth - 1), safe),
                                as_type(integer(shape, depth - 1), safe)}),
                 type);
}

Expression ExpressionMaker::integer_operation(const Shape& shape, int depth) {
  const auto& [type, width] = shape;
  const auto* chosen = random_.one_of(palette_.operations);
  const std::string name = chosen;
  const auto next = [&](const Type& its) { return integer({its, shape.width}, depth - 1); };
  if (text::has({"+", "-", "*", "<<"}, name)) return wrapping(chosen, shape, depth);
  std::vector<Expression> operands;
  if (name == "/" || name == "%") {
    const auto constant = telling_value(random_, type);
    const bool is_constant = random_.percent(policy.expressions.constant_divisor) &&
                             constant != 0 && constant != ~Bits{0};
    operands = {next(type),
                is_constant
                    ? literal(shape, constant)
                    : operate("|", {type.is_signed()
                                        ? operate("&", {next(type), literal(shape, type.highest())})
                                        : next(type),
                                    literal(shape, 1)})};
  } else if (name == "clamp") {
    const auto low = next(type);
    operands = {next(type), low, operate("max", {low, next(type)})};
  } else if (name == "mul24" || name == "mad24") {
    const auto small = [&] {
      return as_type(next(name == "mad24" ? numeric::u16 : numeric::i16),
                     name == "mad24" ? numeric::u32 : numeric::i32);
    };
    while (operands.size() < operation_named(name).arity) operands.push_back(small());
  } else if (name == "upsample") {
    const auto bits = std::max(type.bits / 2, 8);
    operands = {next(numeric::integer_type(bits, type.is_signed())),
                next(numeric::integer_type(bits, false))};
  } else {
    const auto its = name == "mad_hi" ? numeric::integer_type(type.bits, false) : type;
    while (operands.size() < operation_named(name).arity) operands.push_back(next(its));
  }
  return as_type(operate(name, std::move(operands)), type);
}

Expression ExpressionMaker::integer(const Shape& shape, int depth) {
  if (depth <= 0 || random_.percent(policy.expressions.early_leaf)) return leaf(shape);
  enum : std::uint8_t { saturation, conversion, choice, call, vector_of_parts, from_float };
  const auto& odds = policy.expressions;
  const auto form = random_.share(odds.total, {odds.saturation, odds.conversion, odds.choice,
                                               odds.call, odds.vector_of_parts, odds.from_float});
  if (form == saturation || form == conversion) {
    auto value = integer({random_.one_of(palette_.types), shape.width}, depth - 1);
    if (palette_.has_choices && form == saturation)
      return {Form::saturation, shape, {std::move(value)}};
    return as_type(std::move(value), shape.type);
  }
  if (form == choice && palette_.has_choices)
    return {Form::choice,
            shape,
            {condition(depth - 1), integer(shape, depth - 1), integer(shape, depth - 1)}};
  if (form == call && palette_.has_calls) return {Form::call, shape, {integer(shape, depth - 1)}};
  if (form == vector_of_parts && shape.width > 1) return of_parts(shape, depth);
  if (form == from_float && palette_.floating)
    return fitted(floating({*palette_.floating, shape.width}, depth - 1, largest_exact_float),
                  shape);
  return integer_operation(shape, depth);
}

// A whole number of at most this size.
Expression ExpressionMaker::floating(const Shape& shape, int depth, double largest) {
  const auto next = [&](double limit) { return floating(shape, depth - 1, limit); };
  if (depth <= 0 || largest < 2 * largest_stored_float) return leaf(shape);
  const auto* name = random_.one_of({"+", "-", "*", "fma", "fmin", "fmax", "fdim", "fabs", "floor",
                                     "ceil", "trunc", "round", "rint"});
  const auto factor = std::sqrt(largest / 2);
  const auto arity = operation_named(name).arity;
  if (arity == 1)
    return operate(name, {name == std::string_view("fabs")
                              ? next(largest)
                              : operate("*", {next(largest), real(shape, 0.25)})});
  if (name[0] != '*' && arity == 2) return operate(name, {next(largest / 2), next(largest / 2)});
  if (factor < largest_stored_float) return leaf(shape);
  return arity == 2 ? operate(name, {next(factor), next(factor)})
                    : operate(name, {next(factor), next(factor), next(largest / 2)});
}

Expression ExpressionMaker::of(const Shape& shape, int depth) {
  if (!shape.type.is_float()) return integer(shape, depth);
  if (depth <= 0) return leaf(shape);
  return operate("clamp", {floating(shape, depth, largest_exact_float),
                           real(shape, -largest_stored_float), real(shape, largest_stored_float)});
}

Expression ExpressionMaker::below(Expression limit, int depth) {
  return operate("%", {integer({numeric::u32}, depth), std::move(limit)});
}

Expression ExpressionMaker::condition(int depth) {
  const auto& odds = policy.conditions;
  if (depth > 0 && random_.percent(odds.logical)) {
    const auto* name = random_.one_of({"&&", "||"});
    return operate(name, {condition(depth - 1), condition(depth - 1)});
  }
  const auto* name = random_.one_of({"==", "!=", "<", ">", "<="});
  enum : std::uint8_t { on_known_value, on_remainder, on_floats };
  const auto form =
      random_.share(odds.total, {odds.on_known_value, odds.on_remainder, odds.on_floats});
  if (form == on_known_value)
    return operate(name, {fitted(random_.one_of(values), {numeric::u32}),
                          number(random_.between(odds.compared_with))});
  if (form == on_remainder)
    return operate(name,
                   {below(number(random_.between(odds.modulus)), depth), number(random_.below(2))});
  const Shape shape{palette_.floating && form == on_floats ? *palette_.floating
                                                           : random_.one_of(palette_.types)};
  return operate(name, {of(shape, depth), of(shape, depth)});
}

}  // namespace clprobe::fuzz
