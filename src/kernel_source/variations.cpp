#include "kernel_source/variations.hpp"

#include <cmath>
#include <cstdlib>
#include <set>

#include "kernel_helpers.hpp"
#include "kernel_source/declarations.hpp"
#include "text/format.hpp"

namespace clprobe::kernel_source {
namespace {

constexpr std::string_view rounding_functions = R"(sin cos tan sinh cosh tanh ?sin ?cos ?tan ?sinh
  ?cosh ?tanh atan2 *sinpi *cospi *tanpi atan2pi sincos exp exp2 exp10 expm1 log log2 log10 log1p
  pow pown powr rootn sqrt rsqrt cbrt hypot erf erfc ?gamma mad mix smoothstep dot cross length
  distance normalize degrees radians read_imagef)";
constexpr std::string_view rough_functions = R"(native_* fast_length fast_distance fast_normalize
  half_cos half_sin half_tan half_divide half_recip half_exp* half_log* half_powr half_*sqrt)";
constexpr std::string_view integer_types = "char uchar short ushort int uint long ulong";

bool names_floats(const Code& code, const Outline& outline) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Token meant{code[i].kind,
                      code.is_word(i) ? expansion_of(outline, code[i].text) : code[i].text};
    if (meant.is_floating_literal() ||
        is_word_among(meant, "*float* *double* *half* read_imagef M_* FLT_* DBL_*"))
      return true;
  }
  return false;
}

class Nudger {
 public:
  Nudger(std::string_view source, std::string_view view, const Outline& outline, double step)
      : code_(tokens_of(view)), rewriter_(source, view), outline_(outline), step_(step) {}

  std::string run() {
    // From the end, so that a division encloses those to its left.
    for (auto i = code_.size(); i-- > 0;) {
      if (is_code(i) && code_[i] == "/" && code_[i + 1] != "=") nudge_division(i);
    }
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (!is_code(i)) continue;
      if (code_[i].is_floating_literal()) nudge_literal(i);
      if (code_.is_word(i) && code_[i + 1] == "(") nudge_call(i);
      if (code_[i] == "(" && code_[i + 2] == ")" && is_word_among(code_[i + 1], integer_types) &&
          !code_.ends_operand(i - 1))
        nudge_cast(i);
    }
    std::string start = "#define clprobe_mul24(a, b) ((a) * (b))\n";
    if (step_ < 0) {
      start =
          "#pragma OPENCL FP_CONTRACT OFF\n"
          "#define clprobe_mul24(a, b) (((a) << 8 >> 8) * ((b) << 8 >> 8))\n";
    }
    return start + "#define clprobe_mad24(a, b, c) (clprobe_mul24(a, b) + (c))\n" +
           rewriter_.result();
  }

 private:
  // Outside directives, or in the body of a macro that pastes no tokens there.
  bool is_code(std::size_t i) const {
    const auto directive = code_[i].directive;
    return (directive == 0 || (code_[directive] == "define" && i > directive + 1)) &&
           code_[i - 1] != "##" && code_[i + 1] != "##";
  }

  bool is_beside(std::size_t i, std::size_t other) const {
    return other < code_.size() && code_[other].directive == code_[i].directive;
  }

  // The same share for all would cancel in a quotient.
  double factor_at(std::size_t i, double step) const {
    return 1 + step * static_cast<double>(i % 4 + 4) / 6;
  }

  void nudge_literal(std::size_t i) {
    const std::string word(code_[i].text);
    char* suffix = nullptr;
    const auto value = std::strtod(word.c_str(), &suffix);
    // Limits such as that of a float stay as they are.
    if (std::abs(value) < 1e38)
      rewriter_.replace(code_[i], text::format("{:a}{}", value * factor_at(i, step_), suffix));
  }

  void nudge_call(std::size_t i) {
    const Token name{Token::Kind::word, expansion_of(outline_, code_[i].text)};
    if (outline_.defines(name.text)) return;
    const std::string spelling(name.text);
    if (is_word_among(name, "mul24 mad24")) rewriter_.replace(code_[i], "clprobe_" + spelling);
    if (step_ > 0 && may_have_floats_ &&
        is_word_among(name, "convert_*int* convert_*char* convert_*short* convert_*long*") &&
        !is_word_among(name, "*_sat* *_rt?"))
      rewriter_.replace(code_[i], spelling + "_sat");
    const bool is_rough = is_word_among(name, rough_functions);
    if ((!is_rough && !is_word_among(name, rounding_functions)) ||
        !is_beside(i, code_.partner(i + 1)))
      return;
    // Too small a step for a float is meant for doubles.
    const auto factor = factor_at(i, is_rough ? std::copysign(0x1p-11, step_) : step_);
    const auto* suffix = std::abs(step_) < 0x1p-24 ? "" : "f";
    rewriter_.wrap(
        code_[i], code_[code_.partner(i + 1)], "(",
        text::format(" * {:a}{}{})", factor, suffix, step_ < 0 ? " * 0x1p-24f * 0x1p24f" : ""));
  }

  bool is_cast(std::size_t bracket) const {
    const auto after = code_.partner(bracket) + 1;
    return code_.is_word(bracket + 1) && is_beside(bracket, after) &&
           (code_[after].kind != Token::Kind::mark || code_[after] == "(" ||
            !scalar_of(code_[after - 2].text).empty());
  }

  // Past the unary expression that starts here, or 0.
  std::size_t end_of_operand(std::size_t start) const {
    auto i = start;
    for (;; ++i) {
      if (code_[i] == "(" && is_cast(i)) {
        i = code_.partner(i);
      } else if (code_[i].text.size() != 1 || !text::contains("-+!~*&", code_[i].text)) {
        break;
      }
    }
    if (code_[i].kind == Token::Kind::mark && code_[i] != "(") return 0;
    for (i = code_.partner(i) + 1; is_beside(start, i); i = code_.partner(i) + 1) {
      if (code_[i] == "." || code_[i] == "->") {
        ++i;
      } else if (code_[i] != "(" && code_[i] != "[") {
        break;
      }
    }
    const auto marks = code_.marks_at(i);
    const bool goes_on =
        marks.starts_with("++") || marks.starts_with("--") || marks.starts_with("##");
    return goes_on || !is_beside(start, i - 1) ? 0 : i;
  }

  // Of the product that ends before this token.
  std::size_t start_of_product(std::size_t end) const {
    auto i = end;
    const auto directive = code_[end].directive;
    // The body of a macro starts after its name and its parameters.
    auto first = directive == 0 ? 0 : directive + 2;
    if (directive != 0 && code_[first] == "(" &&
        code_[first].text.data() == code_[first - 1].text.data() + code_[first - 1].text.size())
      first = code_.partner(first) + 1;
    while (i > first && is_beside(end, i - 1)) {
      const auto& token = code_[i - 1];
      if (!code_.ends_operand(i - 1) && token != "*" && token != "/" && token != "%" &&
          token != "." && token != "->")
        break;
      i = std::min(i - 1, code_.partner(i - 1));
    }
    return i;
  }

  // The types are unknown, so each term is one that does nothing to the other kind of number.
  void nudge_division(std::size_t i) {
    const auto start = start_of_product(i);
    const auto end = end_of_operand(i + 1);
    if (start == i || end == 0 || !code_.ends_operand(i - 1) || code_.has_any(i, end, "sizeof") ||
        (end == i + 2 && code_[i + 1].is_floating_literal()))
      return;
    const auto divisor = "(" + code_.text(i + 1, end) + ")";
    std::string tiny = "(" + divisor + " - " + divisor + " + 1)";
    for (auto share = std::abs(step_); share < 1; share *= 16) tiny += " / 16";
    const char sign = step_ < 0 ? '-' : '+';
    rewriter_.wrap(
        code_[start], code_[end - 1], "(",
        text::format(" * (1 {0} {1}) {0} ({2} == 0 ? {2} + 7 : {2} - {2}))", sign, tiny, divisor));
    rewriter_.wrap(code_[i + 1], code_[end - 1], text::format("({0} == 0 ? {0} + 1 : ", divisor),
                   ")");
  }

  // A float that the integer cannot hold becomes anything.
  void nudge_cast(std::size_t i) {
    const auto end = end_of_operand(i + 3);
    if (end == 0 || !is_beside(i, i + 3) || code_[i + 3] == "&" ||
        is_word_among(code_[i + 1], "long ulong") || code_[i + 3].kind == Token::Kind::number)
      return;
    const auto type = code_[i + 1].text;
    const auto bits = type.ends_with("char") ? 8 : type.ends_with("short") ? 16 : 32;
    const auto limit = std::ldexp(1.0, type.starts_with('u') ? bits : bits - 1);
    const auto value = "(" + code_.text(i + 3, end) + ")";
    rewriter_.wrap(
        code_[i], code_[end - 1],
        text::format("({3})(({0} - {0} + 1) / 2 != 0 && !({0} > {1:a}f && {0} < {2:a}f) ? "
                     "({3}){4} : ",
                     value, type.starts_with('u') ? -1 : -limit - 1, limit, type,
                     step_ < 0 ? 1 : 100),
        ")");
  }

  Code code_;
  Rewriter rewriter_;
  const Outline& outline_;
  double step_;
  // An integer that does not fit its new type wraps, on every driver.
  bool may_have_floats_ = names_floats(code_, outline_) || outline_.has_gaps();
};

}  // namespace

std::string in_order(std::string_view source, const Order& order) {
  return text::format(
      "#define CLPROBE_ITEMS {}\n#define CLPROBE_GROUPS {:d}\n#define CLPROBE_STAGGERS {:d}\n{}{}",
      static_cast<int>(order.items), order.reverses_groups, order.staggers,
      kernel_helpers::order.content, source);
}

std::string without_atomics(std::string_view source, const Outline& outline) {
  Rewriter rewriter(source, source);
  std::set<std::string_view> names;
  for (const auto& token : tokens_of(source)) {
    if (!is_word_among(token,
                       "atom*_add atom*_sub atom*_inc atom*_dec atom*_min atom*_max "
                       "atom*_and atom*_or atom*_xor") ||
        outline.defines(token.text))
      continue;
    names.insert(token.text);
    rewriter.replace(token, "clprobe_" + std::string(token.text));
  }
  std::string macros;
  for (const auto name : names) {
    const bool is_unary = name.ends_with("inc") || name.ends_with("dec");
    macros += text::format("#define clprobe_{}(p{}) (*(p) * 0)\n", name, is_unary ? "" : ", v");
  }
  return macros + rewriter.result();
}

std::string with_float_literals(std::string_view source) {
  Rewriter rewriter(source, source);
  const Code code(tokens_of(source));
  for (std::size_t i = 0; i < code.size(); ++i) {
    // A macro would add the suffix again.
    if (code[i] == "##" && is_word_among(code[i + 1], "f F")) return std::string(source);
    if (code[i].is_floating_literal() &&
        !text::contains("fFhHlL", code[i].text.substr(code[i].text.size() - 1)))
      rewriter.insert_after(code[i], "f");
  }
  return rewriter.result();
}

std::string nudged(std::string_view source, std::string_view view, const Outline& outline,
                   double step) {
  return Nudger(source, view, outline, step).run();
}

}  // namespace clprobe::kernel_source
