// The operators and built-in functions that treat each lane apart, on every integer type.
#include <bit>

#include "integer/integer.hpp"
#include "numeric/integer_reference.hpp"

namespace clprobe::numeric {
namespace {

namespace ref = integer_reference;

constexpr std::size_t sweep_size = 4096;

enum class Signature : std::uint8_t {
  uniform,
  unsigned_result,
  comparison,
  widening,
  only_32_bits,
  scalar_bounds,  // a vector x may also come with scalars
  other_sign_z,   // z may also have the other signedness
};

struct Operation {
  const char* name;
  const char* expression;
  IntegerResult (*reference)(const Scalars&);
  const char* advice;
  Signature signature = Signature::uniform;
  Version since = version(1, 1);
};

// Operations that share a kernel.
struct Group {
  const char* name;
  const char* anchor;
  std::vector<Operation> operations;
};

#define GIVES(...) [](const Scalars& in) -> IntegerResult { return __VA_ARGS__; }

constexpr auto other_type = "Compute it in another integer type, one lane at a time.";
constexpr auto widen_and_clamp =
    "Test for overflow yourself, or compute in a wider type and clamp.";
constexpr auto multiply_halves = "Multiply in a wider type, or in halves, and shift.";
constexpr auto use_ternary = "Write it with comparisons and ?: on scalars.";
constexpr auto count_in_loop = "Count the bits with shifts and masks.";
constexpr auto mask_the_count = "Mask the count yourself, with the type's width less one.";

std::vector<Group> operator_groups() {
  using enum Signature;
  return {
      {"arithmetic",
       "operators-arithmetic",
       {{"add", "x + y", ref::add, other_type},
        {"subtract", "x - y", ref::subtract, other_type},
        {"multiply", "x * y", ref::multiply, other_type},
        {"divide", "x / y", ref::divide, other_type},
        {"remainder", "x % y", ref::remainder, "Write x - x / y * y."},
        {"negate", "-(x)", GIVES(ref::subtract({0, in.x, 0, in.type, in.in_vector})), other_type}}},
      {"bitwise",
       "operators",
       {{"and", "x & y", GIVES(in.x & in.y), other_type},
        {"or", "x | y", GIVES(in.x | in.y), other_type},
        {"xor", "x ^ y", GIVES(in.x ^ in.y), other_type},
        {"complement", "~x", GIVES(~in.x), other_type},
        {"shift.left", "x << y", ref::shift_left, mask_the_count},
        {"shift.right", "x >> y", ref::shift_right, mask_the_count}}},
      {"comparisons",
       "operators",
       {{"compare.equal", "x == y", GIVES(ref::truth(in, in.x == in.y)), other_type, comparison},
        {"compare.not-equal", "x != y", GIVES(ref::truth(in, in.x != in.y)), other_type,
         comparison},
        {"compare.less", "x < y", GIVES(ref::truth(in, in.type.is_less(in.x, in.y))), other_type,
         comparison},
        {"compare.less-equal", "x <= y", GIVES(ref::truth(in, !in.type.is_less(in.y, in.x))),
         other_type, comparison},
        {"compare.greater", "x > y", GIVES(ref::truth(in, in.type.is_less(in.y, in.x))), other_type,
         comparison},
        {"compare.greater-equal", "x >= y", GIVES(ref::truth(in, !in.type.is_less(in.x, in.y))),
         other_type, comparison},
        {"logical.and", "x && y", GIVES(ref::truth(in, in.x != 0 && in.y != 0)), other_type,
         comparison},
        {"logical.or", "x || y", GIVES(ref::truth(in, in.x != 0 || in.y != 0)), other_type,
         comparison},
        {"logical.not", "!x", GIVES(ref::truth(in, in.x == 0)), other_type, comparison}}},
  };
}

std::vector<Group> function_groups() {
  using enum Signature;
  return {
      {"sums",
       "integer-functions",
       {{"abs", "abs(x)", GIVES(in.type.is_negative(in.x) ? -in.x : in.x),
         "Negate in the unsigned type.", unsigned_result},
        {"abs_diff", "abs_diff(x, y)",
         GIVES(in.type.is_less(in.x, in.y) ? in.y - in.x : in.x - in.y),
         "Subtract min(x, y) from max(x, y) in the unsigned type.", unsigned_result},
        {"add_sat", "add_sat(x, y)", ref::add_sat, widen_and_clamp},
        {"sub_sat", "sub_sat(x, y)", ref::sub_sat, widen_and_clamp},
        {"hadd", "hadd(x, y)", ref::hadd, "Write (x >> 1) + (y >> 1) + (x & y & 1)."},
        {"rhadd", "rhadd(x, y)", ref::rhadd, "Write (x >> 1) + (y >> 1) + ((x | y) & 1)."}}},
      {"products",
       "integer-functions",
       {{"mul_hi", "mul_hi(x, y)", ref::mul_hi, multiply_halves},
        {"mad_hi", "mad_hi(x, y, z)", ref::mad_hi, multiply_halves},
        {"mad_sat", "mad_sat(x, y, z)", ref::mad_sat, widen_and_clamp},
        {"mul24", "mul24(x, y)", ref::mul24, "Write x * y.", only_32_bits},
        {"mad24", "mad24(x, y, z)", ref::mad24, "Write x * y + z.", only_32_bits}}},
      {"bits",
       "integer-functions",
       {{"rotate", "rotate(x, y)", ref::rotate, "Combine two shifts in the unsigned type."},
        {"clz", "clz(x)", ref::leading_zeros, count_in_loop},
        {"ctz", "ctz(x)", ref::trailing_zeros, count_in_loop, uniform, version(2, 0)},
        {"popcount", "popcount(x)", GIVES(std::popcount(in.x & in.type.mask())), count_in_loop,
         uniform, version(1, 2)},
        {"upsample", "upsample(x, y)", GIVES(in.x << in.type.bits | in.y),
         "Convert to the wider type, shift and combine.", widening}}},
  };
}

std::vector<Group> choice_groups() {
  using enum Signature;
  return {
      {"bounds",
       "integer-functions",
       {{"min", "min(x, y)", ref::min, use_ternary, scalar_bounds},
        {"max", "max(x, y)", ref::max, use_ternary, scalar_bounds},
        {"clamp", "clamp(x, y, z)", ref::clamp, use_ternary, scalar_bounds}}},
      {"choices",
       "relational-functions",
       {{"select", "select(x, y, z)", ref::select, use_ternary, other_sign_z},
        {"bitselect", "bitselect(x, y, z)", GIVES((in.x & ~in.z) | (in.y & in.z)),
         "Write (x & ~z) | (y & z)."}}},
  };
}

#undef GIVES

// None for a type that the operation does not take.
std::vector<Form> forms_of(const Operation& operation, const Shape& shape) {
  const auto& [type, width] = shape;
  Form form{operation.expression, std::vector(arity_of(operation.expression), shape), shape};
  Form variant = form;
  switch (operation.signature) {
    case Signature::uniform:
      break;
    case Signature::unsigned_result:
      form.result.type = integer_type(type.bits, false);
      break;
    case Signature::comparison:
      form.result.type = width == 1 ? i32 : integer_type(type.bits, true);
      break;
    case Signature::widening:
      if (type.bits == 64) return {};
      form.operands[1].type = integer_type(type.bits, false);
      form.result.type = integer_type(type.bits * 2, type.is_signed());
      break;
    case Signature::only_32_bits:
      if (type.bits != 32) return {};
      break;
    case Signature::scalar_bounds:
      if (width == 1) break;
      for (std::size_t k = 1; k < variant.operands.size(); ++k) variant.operands[k].width = 1;
      return {form, variant};
    case Signature::other_sign_z:
      variant.operands[2].type = integer_type(type.bits, !type.is_signed());
      return {form, variant};
  }
  return {form};
}

CheckList checks_of(const char* group, const Operation& operation, bool is_sweep) {
  auto random_count = is_sweep ? sweep_size : usual_random_integers;
  // Few random pairs are in the range where these are defined.
  if (operation.signature == Signature::only_32_bits) random_count *= 32;
  CheckList checks;
  for (const auto& type : integer_types) {
    std::vector widths{1};
    for (const int width : vector_widths) {
      if (is_sweep || width == some_width(group, type)) widths.push_back(width);
    }
    for (const int width : widths) {
      for (const auto& form : forms_of(operation, {type, width})) {
        checks.push_back(integer_check(form, operation.reference, random_count));
        // Variants in every width would be too many forms for one kernel.
        if (width != 1 && width != some_width(group, type)) break;
      }
    }
  }
  return checks;
}

// Drivers build these from the same parts.
std::string family_of(const std::string& name) {
  for (const auto* relatives :
       {"mul_hi mad_hi", "add_sat sub_sat", "min max clamp", "hadd rhadd", "mul24 mad24"}) {
    if (text::contains_word(relatives, name)) return "integer." + text::words(relatives).front();
  }
  return {};
}

void add_operation(Catalog& catalog, Suite& suite, const Group& group, const Operation& operation) {
  const auto id = text::format("integer.{}", operation.name);
  ProbeInfo info{
      .id = id,
      .summary = text::format("{} is right on integer scalars and vectors", operation.expression),
      .subject = text::format("{} on integers", operation.expression),
      .spec = spec::c(group.anchor),
      .advice = operation.advice,
      .needs = {needs::opencl_c(operation.since.major, operation.since.minor)},
      .kernel = {.newest_standard = operation.since >= version(2, 0)},
      .family = family_of(operation.name)};
  suite.add(info, [name = group.name, operation] { return checks_of(name, operation, false); });

  info.id += ".sweep";
  info.summary = text::format("{} is right in every vector width, on thousands of inputs",
                              operation.expression);
  info.after = {id};
  info.deep = true;
  Suite({catalog, info.id}, "sweep").add(info, [name = group.name, operation] {
    return checks_of(name, operation, true);
  });
}

void add_groups(Catalog& catalog, const SuiteProgram& program, const std::vector<Group>& groups) {
  for (const auto& group : groups) {
    Suite suite(program, group.name);
    for (const auto& operation : group.operations) add_operation(catalog, suite, group, operation);
  }
}

}  // namespace

void add_integer_operators(Catalog& catalog, const SuiteProgram& program) {
  add_groups(catalog, program, operator_groups());
}

void add_integer_functions(Catalog& catalog, const SuiteProgram& program) {
  add_groups(catalog, program, function_groups());
}

void add_integer_choices(Catalog& catalog, const SuiteProgram& program) {
  add_groups(catalog, program, choice_groups());
}

}  // namespace clprobe::numeric
