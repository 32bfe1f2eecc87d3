// What the table of operations cannot say: whole vectors, constants, and division that must not
// trap.
#include "integer/integer.hpp"
#include "numeric/integer_reference.hpp"

namespace clprobe::numeric {
namespace {

namespace ref = integer_reference;

// In turn no lane, every lane, each lane alone and all but each lane have their top bit set.
Batch top_bit_patterns(const Shape& shape, bool wants_all) {
  const Bits every_lane = (Bits{1} << shape.width) - 1;
  std::vector<Bits> patterns{0, every_lane};
  for (int lane = 0; lane < shape.width; ++lane) {
    patterns.insert(patterns.end(), {Bits{1} << lane, every_lane ^ Bits{1} << lane});
  }
  Random random(1);
  Batch batch;
  for (const auto pattern : patterns) {
    for (int lane = 0; lane < shape.width; ++lane) {
      const auto top = (pattern >> lane & 1U) != 0 ? shape.type.lowest() : 0;
      batch.operands[0].push_back(top | (random.bits() & shape.type.highest()));
    }
    const bool holds = wants_all ? pattern == every_lane : pattern != 0;
    batch.answers.push_back(exactly(holds ? 1 : 0));
  }
  return batch;
}

CheckList top_bit_checks(const std::string& function) {
  CheckList checks;
  for (const auto& type : {i32, i64, i16, i8}) {
    for (const int width : vector_widths) {
      const Shape shape{type, width};
      checks.push_back(
          {{.expression = function + "(x)",
            .operands = {shape},
            .result = {i32},
            .mixes_lanes = true},
           [=](Fixture&, const Form&) { return top_bit_patterns(shape, function == "all"); }});
    }
  }
  return checks;
}

// Compilers turn these into other instructions than they use when y comes at run time.
struct WithConstant {
  const char* name;
  const char* general_probe;
  const char* expression;
  IntegerResult (*reference)(const Scalars&);
  std::vector<int> constants;
};

CheckList constant_operand_checks(const WithConstant& row) {
  CheckList checks;
  for (const auto& type : integer_types) {
    for (const int constant : row.constants) {
      const auto literal = text::format("({}){}", type.name, constant);
      checks.push_back(integer_check(
          {text::replace_word(row.expression, "y", literal), {{type}}, {type}},
          [reference = row.reference, y = type.wrap(static_cast<Bits>(constant))](Scalars in) {
            in.y = y;
            return reference(in);
          }));
    }
  }
  return checks;
}

struct Constant {
  const char* expression;
  Type type;
  std::int64_t value;
};

CheckList constant_checks(const std::vector<Constant>& constants) {
  CheckList checks;
  for (const auto& [expression, type, value] : constants) {
    checks.push_back(constant_check(expression, type, exactly(static_cast<Bits>(value))));
  }
  return checks;
}

CheckList limit_macros() {
  return constant_checks({{"CHAR_BIT", i32, 8},
                          {"CHAR_MAX", i32, INT8_MAX},
                          {"CHAR_MIN", i32, INT8_MIN},
                          {"SCHAR_MAX", i32, INT8_MAX},
                          {"SCHAR_MIN", i32, INT8_MIN},
                          {"UCHAR_MAX", i32, UINT8_MAX},
                          {"SHRT_MAX", i32, INT16_MAX},
                          {"SHRT_MIN", i32, INT16_MIN},
                          {"USHRT_MAX", i32, UINT16_MAX},
                          {"INT_MAX", i32, INT32_MAX},
                          {"INT_MIN", i32, INT32_MIN},
                          {"UINT_MAX", u32, UINT32_MAX},
                          {"LONG_MAX", i64, INT64_MAX},
                          {"LONG_MIN", i64, INT64_MIN},
                          {"ULONG_MAX", u64, -1}});
}

CheckList folded_calls() {
  return constant_checks({{"-7 / 2", i32, -3},
                          {"-7 % 2", i32, -1},
                          {"1 << 33", i32, 2},
                          {"-256 >> 36", i32, -16},
                          {"1L << 65", i64, 2},
                          {"clz(0)", i32, 32},
                          {"clz((uchar)1)", u8, 7},
                          {"abs(INT_MIN)", u32, 0x80000000},
                          {"rotate(0x80000001u, 33u)", u32, 3},
                          {"rotate(5u, 0u)", u32, 5},
                          {"mul_hi(-2, 3)", i32, -1},
                          {"add_sat(INT_MAX, 1)", i32, INT32_MAX},
                          {"hadd(-1, -2)", i32, -2},
                          {"convert_uchar_sat(-1)", u8, 0}});
}

// The value is unspecified, so only the work-items beside those that have none can be judged.
CheckList impossible_divisions() {
  CheckList checks;
  for (const auto& type : {i32, u32, i64, u8}) {
    for (const auto& [expression, reference] :
         {std::pair{"x / y", &ref::divide}, std::pair{"x % y", &ref::remainder}}) {
      const auto oracle = [type, reference = reference](const Tuple& in) {
        const auto result = reference({in[0], in[1], 0, type, false});
        return result ? exactly(*result) : anything(type);
      };
      checks.push_back({{expression, {{type}, {type}}, {type}}, [=](Fixture&, const Form& form) {
                          return lane_by_lane(form, integer_inputs(form.operands, 0), oracle);
                        }});
    }
  }
  return checks;
}

// Both spellings of each type stand in neighbouring branches of the kernel, on one loaded value.
CheckList twin_widenings() {
  CheckList checks;
  for (const auto& type : {i8, u8, i16, u16}) {
    for (const std::string spelling : {"convert_int(x)", "(int)x"}) {
      checks.push_back(integer_check({.expression = spelling,
                                      .operands = {{type}},
                                      .result = {i32},
                                      .wording = spelling + " in one of two like branches"},
                                     [](const Scalars& in) { return IntegerResult(in.x); }));
    }
  }
  return checks;
}

void add_constant_operands(Suite& suite) {
  const std::vector<WithConstant> rows{
      {"divide", "integer.divide", "x / y", ref::divide, {7, 8, -3}},
      {"remainder", "integer.remainder", "x % y", ref::remainder, {10, 16}},
      {"shift", "integer.shift.right", "x >> y", ref::shift_right, {67}},
      {"rotate", "integer.rotate", "rotate(x, y)", ref::rotate, {0, 13}}};
  for (const auto& row : rows) {
    suite.add({.id = text::format("integer.{}.by-constant", row.name),
               .summary = text::format("{} is right when y is a constant", row.expression),
               .spec = spec::c(row.reference == ref::rotate ? "integer-functions" : "operators"),
               .advice = "Pass the constant as a kernel argument.",
               .after = {row.general_probe}},
              [=] { return constant_operand_checks(row); });
  }
}

}  // namespace

void add_integer_corners(const SuiteProgram& program) {
  Suite suite(program, "corners");
  for (const std::string function : {"any", "all"}) {
    suite.add({.id = "integer." + function,
               .summary = function + "(x) looks at the top bit of each lane, and at no other bit",
               .spec = spec::c("relational-functions"),
               .advice = "Test each lane for being negative.",
               .family = "integer.any"},
              [=] { return top_bit_checks(function); });
  }
  add_constant_operands(suite);
  suite.add({.id = "integer.widen-in-branches",
             .summary = "a char or short that two branches both convert to int keeps its value",
             .spec = spec::c("explicit-conversions"),
             .advice = "Join the two conditions with ||, or the two branches with else.",
             .after = {"integer.convert.int"}},
            twin_widenings);
  suite.add({.id = "integer.macros",
             .summary = "INT_MAX and the other limits have their prescribed values",
             .spec = spec::c("integer-macros"),
             .advice = "Write the number out."},
            limit_macros);
  suite.add({.id = "integer.folding",
             .summary = "integer operations on constants give what they must at run time",
             .spec = spec::c("operators"),
             .advice = "Write the value of such a constant expression as a literal.",
             .after = {"integer.shift.left", "integer.shift.right", "integer.clz", "integer.abs",
                       "integer.rotate", "integer.mul_hi", "integer.add_sat", "integer.hadd"}},
            folded_calls);
  suite.add({.id = "integer.divide.by-zero",
             .summary = "dividing by zero, or the least integer by -1, raises no exception",
             .spec = spec::c("operators-arithmetic"),
             .advice = "Test the divisor before dividing, even where the result is not used.",
             .after = {"integer.divide", "integer.remainder"},
             .family = "integer.divide.by-zero"},
            impossible_divisions);
}

}  // namespace clprobe::numeric
